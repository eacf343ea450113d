// What one check finds in a function.
import { figuresOf } from '../compiler/analysis/figures.ts';
import { hasVirtualRegisters } from '../compiler/analysis/pressure.ts';
import { spillsOf } from '../compiler/analysis/spills.ts';
import type { MachineFunction } from '../compiler/mir/function.ts';
import type { Instruction } from '../compiler/mir/instruction.ts';
import { bankOf } from '../compiler/target/register-classes.ts';
import type { Subtarget } from '../compiler/target/subtarget.ts';
import { uniformityOf } from '../compiler/views/divergence.ts';
import { hidingPlace, type Version } from './hiding-places.ts';
import type { Check, CountCheck, RegisterCheck } from './schema.ts';

export interface Finding {
  readonly isMet: boolean;
  /** What was found, in lesson markup. */
  readonly detail: string;
}

/** `solution` is worked out only if it is needed. */
export function measure(check: Check, answer: Version, solution: () => Version, target: Subtarget): Finding {
  if ('register' in check) return inspectRegister(check, answer.staged, target);
  const objection = hidingPlace(check, answer, solution, target);
  return objection ? { isMet: false, detail: objection } : inspectCount(check, answer, target);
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

const FILES = { sgprs: 'sgpr', vgprs: 'vgpr', agprs: 'agpr' } as const;

function inspectCount(check: CountCheck, { written, staged: fn }: Version, target: Subtarget): Finding {
  const { count, of, except } = check;
  if (count === 'blocks') return judge(check, fn.blocks.length);
  if (count === 'repairCopies') return judge(check, fn.instructions.filter(crossesBanks).length);
  if (count === 'spills' || count === 'reloads')
    return judge(check, spillsOf(fn).filter(({ kind }) => `${kind}s` === count).length);
  if (count === 'instructions') {
    const isCounted = ({ opcode }: Instruction): boolean =>
      isAmong(opcode, of ?? ['*']) && !isAmong(opcode, except ?? []);
    return judge(check, fn.instructions.filter(isCounted).length);
  }
  const { waves, allocated, pressure, overruns } = figuresOf(fn, target);
  if (!waves) return { isMet: false, detail: 'Some values have no bank yet, so there is no count.' };
  const found = count === 'waves' ? waves.waves : (allocated?.[FILES[count]] ?? pressure.peak[FILES[count]].count);
  const owner = allocated
    ? hasVirtualRegisters(written)
      ? ' with MIRscope’s allocator'
      : ''
    : ' by MIRscope’s estimate';
  const { isMet, detail } = judge(check, found, owner);
  return { isMet, detail: [detail, ...overruns.map((overrun) => `It is over budget, with ${overrun}.`)].join(' ') };
}

function judge({ atLeast = 0, atMost = Infinity }: CountCheck, count: number, owner = ''): Finding {
  return { isMet: atLeast <= count && count <= atMost, detail: `It has ${count === 0 ? 'none' : count}${owner}.` };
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
