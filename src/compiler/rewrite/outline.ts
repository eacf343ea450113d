import type { Block, Edge, LiveIn } from '../mir/block.ts';
import { stackSpelling } from '../mir/frame.ts';
import type { Frame, StackObject } from '../mir/frame.ts';
import type { MachineInfo } from '../mir/function-info.ts';
import type { FunctionLiveIn, MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Tracer } from './trace.ts';

export type NewStackObject = Pick<StackObject, 'size' | 'alignment'> & Partial<StackObject>;

/** Lists and plain objects are compared by content. Registers, like all else, are the same only if they are one. */
function differs(old: unknown, current: unknown): boolean {
  if (old === current) return false;
  if (!isPlain(old) || !isPlain(current)) return true;
  return Object.keys({ ...old, ...current }).some((key) => differs(old[key], current[key]));
}

function isPlain(value: unknown): value is Record<string, unknown> {
  return Array.isArray(value) || (value instanceof Object && value.constructor === Object);
}

/** The part of the builder that changes what surrounds the instructions: blocks, edges, live-ins and the frame. */
export class OutlineBuilder {
  constructor(
    private readonly fn: MachineFunction,
    private readonly tracer: Tracer,
  ) {}

  /** Laid out after `after`, or last. */
  addBlock(after?: Block, naming?: Partial<Pick<Block, 'label' | 'attributes'>>): Block {
    const block = Object.assign(this.fn.createBlock(after), naming);
    this.tracer.noteOutline('added block', block.name);
    return block;
  }

  /** The block must be empty, and nothing may lead to it. */
  removeBlock(block: Block): void {
    block.setEdges([]);
    this.fn.blocks.splice(this.fn.blocks.indexOf(block), 1);
    this.tracer.noteOutline('removed block', block.name);
  }

  /** Moves all that follows `last` to the end of `block`. Only their block's name changes, so they are not credited. */
  moveRest(last: Instruction, block: Block): void {
    for (let moved = last.next; moved; moved = last.next) {
      last.block!.unlink(moved);
      block.link(moved, undefined);
    }
    this.tracer.noteOutline('split block', last.block!.name);
  }

  connect(block: Block, edges: readonly Edge[]): void {
    block.setEdges(edges);
    this.tracer.noteOutline('successors', block.name);
  }

  setLiveIns(block: Block, liveIns: readonly LiveIn[]): void {
    if (differs(block.liveIns, liveIns)) this.tracer.noteOutline('live-ins', block.name);
    block.liveIns = liveIns;
  }

  setFunctionLiveIns(liveIns: readonly FunctionLiveIn[]): void {
    if (differs(this.fn.liveIns, liveIns)) this.tracer.noteOutline('live-ins', 'the function');
    this.fn.liveIns = liveIns;
  }

  /** With no `id`, it comes after the others of its kind. */
  addStackObject(fields: NewStackObject): StackObject {
    const { objects } = this.fn.frame;
    const { isFixed = false, id: wanted = Infinity } = fields;
    const place = objects.findLastIndex((each) => (each.isFixed === isFixed ? each.id < wanted : each.isFixed)) + 1;
    const previous = objects[place - 1];
    const id = fields.id ?? (previous?.isFixed === isFixed ? previous.id + 1 : 0);
    const object: StackObject = { name: '', kind: 'default', offset: 0, carried: {}, ...fields, isFixed, id };
    this.fn.frame = { ...this.fn.frame, objects: objects.toSpliced(place, 0, object) };
    this.tracer.noteOutline('added stack object', stackSpelling(isFixed, id, object.name));
    return object;
  }

  /** Of one that is not fixed. */
  editStackObject(id: number, changes: Partial<StackObject>): void {
    const { objects } = this.fn.frame;
    this.editFrame({
      objects: objects.map((each) => (each.id === id && !each.isFixed ? { ...each, ...changes } : each)),
    });
  }

  editFrame(changes: Partial<Frame>): void {
    const frame = { ...this.fn.frame, ...changes };
    if (differs(this.fn.frame, frame)) this.tracer.noteOutline('frame', 'the function');
    this.fn.frame = frame;
  }

  /** `carried` are keys of `machineFunctionInfo` that only llc reads. */
  editInfo(changes: Partial<MachineInfo>, carried?: Readonly<Record<string, unknown>>): void {
    const { fn } = this;
    const { info, header } = fn;
    fn.info = { ...fn.info, ...changes };
    if (carried)
      fn.header = { ...fn.header, machineFunctionInfo: { ...(fn.header.machineFunctionInfo || {}), ...carried } };
    if (differs([info, header], [fn.info, fn.header])) this.tracer.noteOutline('machine info', 'the function');
  }
}
