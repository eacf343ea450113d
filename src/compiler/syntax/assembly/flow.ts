// A function's statements as a graph of steps, cut into blocks.
import type { Effects } from './effects.ts';
import type { WrittenFunction } from './functions.ts';
import type { RegisterSet } from './register-sets.ts';
import type { Label, Statement, WrittenInstruction } from './statements.ts';

export interface Step {
  /** Undefined at the head of a block that has no label. */
  readonly statement: Statement | undefined;
  readonly effects: Effects | undefined;
  readonly index: number;
  readonly startsBlock: boolean;
  /** The step below, unless control cannot go on to it. */
  next?: Step;
  target?: Step;
  /** For a call or a jump through a register: the symbol or the address that was last worked out. */
  reference?: string | number;
  /** Control goes on from here to code that the text lacks. */
  leaves?: 'returns' | 'cut off';
}

export const successorsOf = ({ next, target }: Step): Step[] => [next, target].filter((step) => step !== undefined);

export const mnemonicOf = ({ effects }: Step): string => effects?.operations[0].mnemonic ?? '';

export const isJump = (mnemonic: string): boolean => /^s_(?:branch|cbranch_(?![gi]_fork|join))/.test(mnemonic);
const isFinal = (mnemonic: string): boolean => /^s_(?:branch|endpgm|setpc|rfe|code_end)/.test(mnemonic);
const BLOCK_LABEL = /^(?:\.?L?BB\d+_|%bb\.)\d+$/;
const SYMBOL = /([A-Za-z_.$][\w.$]*)(?:@\w*(?:rel|abs)|-\.Lpost_getpc)/;
const INSTRUCTION_BYTES = 4;

export function flowOf(written: WrittenFunction, effectsBy: ReadonlyMap<WrittenInstruction, Effects>): Step[] {
  const destinations = destinationsIn(written, effectsBy);
  const wanted = new Set(destinations.values());
  const steps: Step[] = [];
  const byName = new Map<string | number, Step>();
  let last: WrittenInstruction | undefined;
  const add = (statement: Statement | undefined, startsBlock: boolean): Step => {
    const effects = statement?.kind === 'instruction' ? effectsBy.get(statement) : undefined;
    const step = { statement, effects, index: steps.length, startsBlock };
    const above = steps.at(-1);
    if (above && !isFinal(mnemonicOf(above))) above.next = step;
    steps.push(step);
    if (startsBlock) last = undefined;
    return step;
  };
  for (const statement of written.statements) {
    if (statement.kind === 'label') {
      if (BLOCK_LABEL.test(statement.name) || wanted.has(statement.name))
        byName.set(statement.name, add(statement, true));
      continue;
    }
    if (steps.length === 0) add(undefined, true);
    if (statement.kind === 'instruction') {
      const { address, text } = statement;
      const isTarget = address !== undefined && wanted.has(address);
      if (last && (isTarget || isFinal(last.text) || (isJump(last.text) && !isJump(text)))) add(undefined, true);
      if (isTarget)
        byName.set(
          address,
          steps.findLast(({ startsBlock }) => startsBlock)!,
        );
      last = statement;
    }
    add(statement, false);
  }

  for (const step of steps) {
    if (step.statement?.kind !== 'instruction') continue;
    const [mnemonic, destination] = [mnemonicOf(step), destinations.get(step.statement)];
    step.reference = destination;
    if (isJump(mnemonic) || mnemonic.startsWith('s_setpc')) step.target = byName.get(destination!);
    if (step.target) continue;
    if (mnemonic.startsWith('s_setpc')) step.leaves = 'returns';
    else if (isJump(mnemonic)) step.leaves = 'cut off';
  }
  const end = steps.findLast(({ effects }) => effects)!;
  if (!isFinal(mnemonicOf(end))) steps.at(-1)!.leaves = 'cut off';
  return steps;
}

/** Where each branch and call goes: a label, or in a disassembly an address. */
function destinationsIn(
  { statements }: WrittenFunction,
  effectsBy: ReadonlyMap<WrittenInstruction, Effects>,
): Map<WrittenInstruction, string | number | undefined> {
  const destinations = new Map<WrittenInstruction, string | number | undefined>();
  /** By the number of the first SGPR of a pair. */
  const held = new Map<number, string | number>();
  for (const statement of statements) {
    if (statement.kind !== 'instruction') continue;
    const { operations, reads, writes } = effectsBy.get(statement)!;
    const [{ mnemonic, fields }, { address }] = [operations[0], statement];
    if (!mnemonic.startsWith('s_')) continue;
    const after = address === undefined ? undefined : address + INSTRUCTION_BYTES;
    const [operand, source] = [fields.at(-1) ?? '', held.get(reads[0]?.first)];
    if (isJump(mnemonic) || mnemonic.startsWith('s_call')) {
      const words = (Number(operand) << 16) >> 16;
      destinations.set(statement, /^-?\d/.test(operand) ? after && after + INSTRUCTION_BYTES * words : operand);
    } else if (/^s_(?:setpc|swappc)/.test(mnemonic)) destinations.set(statement, source);
    else if (writes[0]?.file === 'sgpr') {
      const isSum = /^s_add_(?:co_)?u32/.test(mnemonic) && typeof source === 'number';
      const copied = /^s_(?:mov|load)_/.test(mnemonic) ? source : undefined;
      const value = mnemonic.startsWith('s_getpc')
        ? after
        : (SYMBOL.exec(operand)?.[1] ?? (isSum ? source + (Number(operand) | 0) : copied));
      if (value === undefined) held.delete(writes[0].first);
      else held.set(writes[0].first, value);
    }
  }
  return destinations;
}

export function labelOf({ statement }: Step): Label | undefined {
  return statement?.kind === 'label' ? statement : undefined;
}

/**
 * Spreads sets along edges until nothing grows. `spread` is given each step with the set that has reached it, and
 * passes sets on through `to`.
 */
export function solve(
  order: readonly Step[],
  spread: (step: Step, reached: RegisterSet, to: (other: Step, set: RegisterSet) => void) => void,
): RegisterSet[] {
  const sets = new Array<RegisterSet>(order.length).fill(0n);
  const isStale = new Uint8Array(order.length).fill(1);
  const to = ({ index }: Step, set: RegisterSet): void => {
    const grown = sets[index] | set;
    if (grown === sets[index]) return;
    sets[index] = grown;
    isStale[index] = 1;
  };
  while (isStale.includes(1)) {
    for (const step of order) {
      if (!isStale[step.index]) continue;
      isStale[step.index] = 0;
      spread(step, sets[step.index], to);
    }
  }
  return sets;
}
