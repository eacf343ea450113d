// What the allocator declines, rather than give code that would compute something else.
import type { MachineFunction } from '../../mir/function.ts';
import type { Instruction } from '../../mir/instruction.ts';
import { isRegisterOperand } from '../../mir/operands.ts';
import type { Register } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import { bankOf } from '../../target/register-classes.ts';
import { maskOf, preservedBy } from '../../target/register-masks.ts';

const UNSUPPORTED: readonly (readonly [opcodes: RegExp, what: string])[] = [
  [/^G_/, 'instructions that are not selected yet'],
  [/^(SI_CS_CHAIN|SI_TCRETURN_CHAIN)/, 'chain calls'],
  [/^INLINEASM_BR/, 'inline assembly that branches'],
  [/^BUNDLE$/, 'bundles'],
  [/WQM$/, 'code that runs in whole quads'],
  [/_STRICT_WWM|^WWM_|WHOLE_WAVE|^SI_INIT_EXEC/, 'code that switches on inactive lanes by itself'],
  [/^SI_(KILL|DEMOTE|LIVE_MASK|PS_LIVE|EARLY_TERMINATE)/, 'discarded pixels'],
  [/^(SI_SPILL|SI_RESTORE|SI_BLOCK_SPILL)/, 'code that has been spilled'],
  [
    /^(SI_INDIRECT_|SI_BR_UNDEF|FPTRUNC_ROUND|GET_SHADERCYCLES|SIMULATED_TRAP|ENDPGM_TRAP|COPY_)|^S_(U\w+O|\w+_CO)_PSEUDO/,
    'this pseudo instruction',
  ],
];

function obstacleIn(instruction: Instruction, checked: Set<string>): string | undefined {
  if (!checked.has(instruction.opcode)) {
    const what = UNSUPPORTED.find(([opcodes]) => opcodes.test(instruction.opcode))?.[1];
    if (what) return what;
    checked.add(instruction.opcode);
  }
  if (maskOf(instruction) && !preservedBy(instruction)) return 'a call with this register mask';
  for (const operand of instruction.isDebug ? [] : instruction.operands) {
    if (operand.kind !== 'register' || !operand.register.isVirtual) continue;
    const { registerClass, name } = operand.register;
    if (!registerClass) return `${name}, which has no register class`;
    if (registerClass.bits === 1) return `${name}, a boolean that has not become a lane mask`;
  }
  return undefined;
}

/** SelectionDAG leaves these, and a pass of llc's then moves their users to the vector unit or reads one lane. */
function awaitsCopyFix({ opcode, operands }: Instruction): boolean {
  if (!/^(COPY|PHI|REG_SEQUENCE|INSERT_SUBREG)$/.test(opcode)) return false;
  const [result, ...sources] = operands.filter(isRegisterOperand).map(({ register }) => register);
  const isVector = (source: Register): boolean => /^[va]gpr$/.test(bankOf(source) ?? '');
  return result.isVirtual && bankOf(result) === 'sgpr' && sources.some(isVector);
}

export function declineUnsupported(fn: MachineFunction): void {
  const checked = new Set<string>();
  for (const instruction of fn.instructions) {
    const obstacle = obstacleIn(instruction, checked);
    if (obstacle) throw new NotModelled(`register allocation for ${obstacle}`, instruction);
    if (fn.properties.isSSA && !fn.properties.selected && awaitsCopyFix(instruction))
      throw new NotModelled('a VGPR copied to an SGPR, which llc mends in si-fix-sgpr-copies', instruction);
  }
}
