// What one check finds in a function.
import type { MachineFunction } from '../compiler/mir/function.ts';
import type { Instruction } from '../compiler/mir/instruction.ts';
import { bankOf } from '../compiler/target/register-classes.ts';
import type { Subtarget } from '../compiler/target/subtarget.ts';
import { uniformityOf } from '../compiler/views/divergence.ts';
import { listingOf } from '../compiler/views/listing.ts';
import type { Check, CountCheck, RegisterCheck } from './schema.ts';

export interface Finding {
  readonly isMet: boolean;
  /** What was found, in lesson markup. */
  readonly detail: string;
}

export function measure(check: Check, fn: MachineFunction, target: Subtarget): Finding {
  return 'register' in check ? inspectRegister(check, fn, target) : inspectCount(check, fn, target);
}

function inspectRegister({ register: name, is }: RegisterCheck, fn: MachineFunction, target: Subtarget): Finding {
  const register = fn.registers.find((each) => each.name === name && each.definition);
  if (!register) return { isMet: false, detail: `There is no \`${name}\` at this stage.` };
  if (is === 'uniform' || is === 'divergent') {
    const uniformity = uniformityOf(fn, target);
    const found = uniformity ? (uniformity.isDivergent(register) ? 'divergent' : 'uniform') : 'not in SSA form';
    return { isMet: found === is, detail: `It is ${found}.` };
  }
  const bank = bankOf(register);
  return { isMet: bank === is, detail: bank ? `It is on the ${bank.toUpperCase()} bank.` : 'It has no bank yet.' };
}

function inspectCount(check: CountCheck, fn: MachineFunction, target: Subtarget): Finding {
  const { atLeast = 0, atMost = Infinity } = check;
  const count = countIn(check, fn, target);
  if (count === undefined) return { isMet: false, detail: 'Some values have no bank yet, so there is no count.' };
  return { isMet: atLeast <= count && count <= atMost, detail: `It has ${count === 0 ? 'none' : count}.` };
}

const FILES = { sgprs: 'sgpr', vgprs: 'vgpr', agprs: 'agpr' } as const;

function countIn({ count, of, except }: CountCheck, fn: MachineFunction, target: Subtarget): number | undefined {
  if (count === 'blocks') return fn.blocks.length;
  if (count === 'repairCopies') return fn.instructions.filter(crossesBanks).length;
  if (count === 'instructions') {
    return fn.instructions.filter(({ opcode }) => isAmong(opcode, of ?? ['*']) && !isAmong(opcode, except ?? []))
      .length;
  }
  const { waves, allocated, peak } = listingOf(fn, new Map(), target);
  if (!waves) return undefined;
  return count === 'waves' ? waves.waves : (allocated?.[FILES[count]] ?? peak[FILES[count]].count);
}

function isAmong(opcode: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) =>
    pattern.endsWith('*') ? opcode.startsWith(pattern.slice(0, -1)) : opcode === pattern,
  );
}

/** A copy that the student wrote counts too. */
function crossesBanks({ opcode, results: [to], sources: [from] }: Instruction): boolean {
  return opcode === 'COPY' && to.isVirtual && bankOf(to) !== undefined && bankOf(to) !== bankOf(from);
}
