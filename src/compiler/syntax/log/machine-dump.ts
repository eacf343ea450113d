// Reads a dump of machine code, to be shown and measured. Unlike MIR that our passes will run on, it is not checked.
import type { Block, LiveIn } from '../../mir/block.ts';
import { EMPTY_FRAME } from '../../mir/frame.ts';
import type { StackObject } from '../../mir/frame.ts';
import type { IrFunction } from '../../mir/function-info.ts';
import { MachineFunction } from '../../mir/function.ts';
import type { Subtarget } from '../../target/subtarget.ts';
import { quote } from '../diagnostics.ts';
import { LIMITS } from '../limits.ts';
import { defaultMachineInfo } from '../mir/machine-info.ts';
import { readLiveIns } from '../mir/read/blocks.ts';
import { DumpOperands } from './dump-operands.ts';
import type { SharedOperands } from './dump-operands.ts';
import { hasProperty } from './dumps.ts';
import type { Dump } from './dumps.ts';
import { InstructionLines } from './instruction-lines.ts';

/** What a dump does not say of its function. */
export interface DumpSetting {
  readonly target: Subtarget;
  readonly ir: IrFunction;
  readonly ldsBytes: number;
  /** Frame objects from this number on were made by the register allocator or later. */
  readonly firstSpillSlot: number;
  readonly shared: SharedOperands;
}

export interface ReadDump {
  readonly fn: MachineFunction;
  /** What follows an instruction's `;`, by its id: `kernel.hip:4:41`. */
  readonly comments: ReadonlyMap<number, string>;
  readonly assumptions: readonly string[];
}

const LINE_START = /^(?:\d+B\s)?\s*/;
const BLOCK_HEADER = /^bb\.(\d{1,9})(?:\.(.*?))?(?: \((.*)\))?:$/;
const FRAME_OBJECT =
  /^fi#(-?\d+): (?:id=(\d+) )?(?:size=(\d+)|(variable sized)|dead)(?:, align=(\d+))?(?:.*\[SP([-+]\d+)?\])?/;

/** By the operands that one function's dumps share. */
const linesByFunction = new WeakMap<SharedOperands, InstructionLines>();

export function readMachineDump(dump: Dump, setting: DumpSetting): ReadDump {
  return new DumpReader(dump, setting).read();
}

export function frameObjectCount({ text }: Dump): number {
  return text.match(/^\s*fi#\d/gm)?.length ?? 0;
}

class DumpReader {
  private readonly fn: MachineFunction;
  private readonly operands: DumpOperands;
  private readonly lines: InstructionLines;
  private readonly comments = new Map<number, string>();
  private readonly objects: StackObject[] = [];
  private readonly defined = new Set<number>();
  private block: Block | undefined;
  private isInBundle = false;

  constructor(
    private readonly dump: Dump,
    private readonly setting: DumpSetting,
  ) {
    this.fn = new MachineFunction(dump.functionName);
    this.operands = new DumpOperands(this.fn, setting.target, setting.shared);
    this.lines = linesByFunction.get(setting.shared) ?? new InstructionLines();
    linesByFunction.set(setting.shared, this.lines);
  }

  read(): ReadDump {
    const { dump, fn, setting, operands } = this;
    const lines = dump.text.split('\n');
    for (let index = 1; index < lines.length; index++) {
      if (fn.nextInstructionId >= LIMITS.instructions || fn.blocks.length >= LIMITS.blocks) {
        operands.assumptions.add(
          `The dump is past the limits of a function, and is read to line ${dump.line + index}.`,
        );
        break;
      }
      const text = lines[index].replace(LINE_START, '').trimEnd();
      if (text !== '' && text[0] !== ';') this.readLine(text, dump.line + index);
    }
    for (const { diagnostic } of [...operands.blocks.undefinedErrors()]) {
      operands.assumptions.add('The dump lacks blocks that it names, which are taken to be empty.');
      this.startBlock(Number(/\d+$/.exec(diagnostic.message)![0]), dump.line);
    }
    if (dump.isCutShort) operands.assumptions.add('The dump has no last line, and is taken to be whole.');
    operands.blocks.connect();

    fn.span = { line: dump.line, column: 1, endColumn: 1 };
    fn.ir = setting.ir;
    fn.info = {
      ...defaultMachineInfo(setting.ir, setting.target),
      ldsSize: setting.ldsBytes,
      isEntryFunction: dump.text.includes('S_ENDPGM'),
    };
    fn.frame = { ...EMPTY_FRAME, objects: this.objects };
    Object.assign(fn.properties, {
      legalized: hasProperty(dump, 'Legalized'),
      regBankSelected: hasProperty(dump, 'RegBankSelected'),
      selected: hasProperty(dump, 'Selected'),
      tracksRegLiveness: hasProperty(dump, 'TracksLiveness'),
      isSSA: hasProperty(dump, 'IsSSA'),
    });
    return { fn, comments: this.comments, assumptions: [...operands.assumptions] };
  }

  private readLine(text: string, line: number): void {
    const { block, operands } = this;
    const header = text.startsWith('bb.') && BLOCK_HEADER.exec(text);
    if (header && !this.defined.has(Number(header[1]))) {
      const started = this.startBlock(Number(header[1]), line);
      started.label = header[2];
      started.attributes = header[3]?.split(', ') ?? [];
    } else if (!block) this.readFrameObject(text);
    else if (text.startsWith('successors:'))
      operands.whole(listIn(text), ({ scanner }) => operands.blocks.readSuccessors(scanner, block));
    else if (text.startsWith('liveins:'))
      block.liveIns = operands.whole(listIn(text), ({ scanner }) => readLiveIns(scanner, [] as LiveIn[])) ?? [];
    else if (text === '}') this.isInBundle = false;
    else if (!this.readInstruction(text, line, block))
      operands.assumptions.add('Lines that are not instructions are set aside.');
  }

  private startBlock(number: number, line: number): Block {
    const { operands } = this;
    const block = operands.blocks.define(number, { line, column: 1, endColumn: 1 });
    // In a dump, a block that lists no successors has none.
    operands.whole('', ({ scanner }) => operands.blocks.readSuccessors(scanner, block));
    this.defined.add(number);
    this.isInBundle = false;
    return (this.block = block);
  }

  private readFrameObject(text: string): void {
    const [, index, stackId, size = 0, variable, alignment = 1, offset = 0] = FRAME_OBJECT.exec(text) ?? [];
    if (index === undefined) return;
    const isFixed = index.startsWith('-');
    this.objects.push({
      id: isFixed ? this.objects.length : Number(index),
      isFixed,
      name: '',
      kind: variable ? 'variable-sized' : Number(index) >= this.setting.firstSpillSlot ? 'spill-slot' : 'default',
      offset: Number(offset),
      size: Number(size),
      alignment: Number(alignment),
      carried: stackId ? { 'stack-id': 'sgpr-spill' } : {},
    });
  }

  private readInstruction(written: string, line: number, block: Block): boolean {
    const { fn, operands } = this;
    const parts = this.lines.of(written);
    if (!parts) return false;
    const { opcode, memory, comment, opensBundle } = parts;
    if (parts.isForeign)
      operands.assumptions.add(
        `The opcode ${quote(opcode.name)} is unknown, and is taken to use just the registers that it names.`,
      );
    const list = parts.operands.map((text) => operands.operand(text));
    const instruction = fn.createInstruction(opcode, list, parts.flags, memory ? operands.memory(memory) : undefined);
    instruction.span = { line, column: 1, endColumn: 1 };
    if (this.isInBundle) instruction.isBundledWithPrevious = true;
    this.isInBundle ||= opensBundle;
    if (comment) this.comments.set(instruction.id, comment);
    fn.insert(instruction, block);
    return true;
  }
}

const listIn = (line: string): string => line.slice(line.indexOf(':') + 1).trim();
