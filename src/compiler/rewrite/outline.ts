import type { Block, Edge, LiveIn } from '../mir/block.ts';
import { stackSpelling } from '../mir/frame.ts';
import type { Frame, StackObject } from '../mir/frame.ts';
import type { MachineInfo } from '../mir/function-info.ts';
import type { FunctionLiveIn, MachineFunction } from '../mir/function.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Tracer } from './trace.ts';

export type NewStackObject = Pick<StackObject, 'size' | 'alignment'> & Partial<Omit<StackObject, 'id'>>;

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
    block.liveIns = liveIns;
    this.tracer.noteOutline('live-ins', block.name);
  }

  setFunctionLiveIns(liveIns: readonly FunctionLiveIn[]): void {
    this.fn.liveIns = liveIns;
    this.tracer.noteOutline('live-ins', 'the function');
  }

  addStackObject(fields: NewStackObject): StackObject {
    const { objects } = this.fn.frame;
    const isFixed = fields.isFixed ?? false;
    const place = isFixed ? objects.findLastIndex((each) => each.isFixed) + 1 : objects.length;
    const previous = objects[place - 1];
    const id = previous?.isFixed === isFixed ? previous.id + 1 : 0;
    const object: StackObject = { name: '', kind: 'default', offset: 0, carried: {}, ...fields, isFixed, id };
    this.fn.frame = { ...this.fn.frame, objects: objects.toSpliced(place, 0, object) };
    this.tracer.noteOutline('added stack object', stackSpelling(isFixed, id, object.name));
    return object;
  }

  editFrame(changes: Partial<Frame>): void {
    this.fn.frame = { ...this.fn.frame, ...changes };
    this.tracer.noteOutline('frame', 'the function');
  }

  /** `carried` are keys of `machineFunctionInfo` that only llc reads. */
  editInfo(changes: Partial<MachineInfo>, carried?: Readonly<Record<string, unknown>>): void {
    const { fn } = this;
    fn.info = { ...fn.info, ...changes };
    if (carried)
      fn.header = { ...fn.header, machineFunctionInfo: { ...(fn.header.machineFunctionInfo || {}), ...carried } };
    this.tracer.noteOutline('machine info', 'the function');
  }
}
