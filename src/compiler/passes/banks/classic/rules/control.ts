// Phis, branches and the stack.
import type { Instruction } from '../../../../mir/instruction.ts';
import { intrinsic } from '../../../../mir/operands.ts';
import type { Bank, Register } from '../../../../mir/registers.ts';
import { S1, S32 } from '../../../../mir/types.ts';
import { on } from '../../../../lowering/banked.ts';
import type { Builder } from '../../../../rewrite/builder.ts';
import { NotModelled } from '../../../../rewrite/failures.ts';
import { onBank, typed } from '../../../../rewrite/guards.ts';
import type { Guard, Rule } from '../../../../rewrite/rule.ts';
import { firstTerminator } from '../../../../target/instruction-traits.ts';
import { physicalRegister } from '../../../../target/physical-registers.ts';
import { bankOf } from '../../../../target/register-classes.ts';
import { bankAt, bankRule, commonBank, registersOf } from '../bank-rule.ts';
import { widenResult, widenSource } from '../widening.ts';

const STACK_ALIGNMENT = 16;

const firstPerLaneInput = (phi: Instruction): Register | undefined =>
  phi.sources.find((source) => (bankOf(source) ?? 'vgpr') === 'vgpr');

function phiBank(phi: Instruction): Bank {
  if (firstPerLaneInput(phi)) return 'vgpr';
  const registers = registersOf(phi);
  return registers.some((register) => bankOf(register) === 'vcc') ? 'vcc' : commonBank(registers);
}

function explainPhi(phi: Instruction): string {
  const input = firstPerLaneInput(phi);
  if (!input)
    return `The inputs of ${phi.register(0)} all fit on ${phiBank(phi)}; this pass does not ask whether the branch diverges.`;
  if (bankOf(input)) return `${input} is in VGPRs, so the phi is too.`;
  return `${input} comes round the loop and has no bank yet, so the phi plays safe and takes VGPRs.`;
}

const mergesLaneMasks: Guard = {
  holds: (phi) => phiBank(phi) === 'vcc',
  whyNot: (phi) => `Its inputs put the phi on ${phiBank(phi)}, not in a lane mask.`,
};

/** Calls `visit` with the index of each input, the builder standing at the end of the block that it comes from. */
function forEachInput(build: Builder, phi: Instruction, visit: (index: number) => void): void {
  for (let index = 1; index < phi.operands.length; index += 2) {
    const { block } = phi.operand(index + 1, 'block');
    build.at(block, firstTerminator(block));
    visit(index);
  }
}

function allocateOnStack(build: Builder, root: Instruction): void {
  const { stackPtrOffsetReg = physicalRegister('sp_reg') } = build.fn.info;
  const { waveSize } = build.target;
  const scalar = on(build, 'sgpr');
  const [result, type, alignment] = [root.register(0), root.type(0), Number(root.immediate(2))];
  let size = root.register(1);
  if (bankOf(size) !== 'sgpr') {
    size = scalar.value('G_INTRINSIC_CONVERGENT', S32, intrinsic('llvm.amdgcn.wave.reduce.umax'), size, 0);
  }
  const waveBytes = scalar.value('G_SHL', S32, size, scalar.constant(Math.log2(waveSize)));
  const top = scalar.value('COPY', type, stackPtrOffsetReg);
  if (alignment > STACK_ALIGNMENT) {
    const padded = scalar.value('G_PTR_ADD', type, top, scalar.constant(alignment * waveSize - 1));
    scalar.value('G_PTRMASK', result, padded, scalar.constant(-alignment * waveSize));
  } else scalar.value('COPY', result, top);
  build.value('COPY', stackPtrOffsetReg, scalar.value('G_PTR_ADD', type, result, waveBytes));
}

export const controlRules: Rule[] = [
  bankRule({
    id: 'phi.lane-mask',
    opcodes: ['G_PHI'],
    guards: [typed(0, S1), mergesLaneMasks],
    needs: ['vcc'],
    adjust: (build, phi) =>
      forEachInput(build, phi, (index) => {
        const input = phi.register(index);
        if (bankOf(input) !== 'vcc') build.setOperand(phi, index, on(build, 'vcc').value('COPY', S1, input));
      }),
    why: (phi) => `${phi.register(0)} merges lane masks, so any scalar boolean among its inputs is made into one.`,
  }),
  bankRule({
    id: 'phi.boolean',
    opcodes: ['G_PHI'],
    guards: [typed(0, S1)],
    needs: (phi) => [phiBank(phi)],
    adjust(build, phi) {
      const bank = bankAt(phi, 0);
      forEachInput(build, phi, (index) => widenSource(build, phi, index, bank, 'G_ANYEXT'));
      widenResult(build, phi, 0, bank);
    },
    why: (phi) => `${explainPhi(phi)} A boolean that is no lane mask is held as 32 bits.`,
  }),
  bankRule({ id: 'phi', opcodes: ['G_PHI'], needs: (phi) => [phiBank(phi)], why: explainPhi }),
  bankRule({
    id: 'phi.selected',
    opcodes: ['PHI'],
    needs(phi) {
      const bank = registersOf(phi).map(bankOf).find(Boolean);
      if (!bank) throw new NotModelled('a PHI none of whose operands has a bank');
      return [bank];
    },
    why: () => 'A PHI that is not generic takes the first bank that any of its operands has.',
  }),
  bankRule({
    id: 'branch.scalar',
    opcodes: ['G_BRCOND'],
    guards: [onBank(0, 'sgpr')],
    needs: [],
    adjust: (build, root) => widenSource(build, root, 0, 'sgpr', 'G_ZEXT'),
    why: (root) =>
      `${root.register(0)} is one boolean for the whole wave, so it is widened to 32 bits and tested in SCC.`,
  }),
  bankRule({
    id: 'branch.lane-mask',
    opcodes: ['G_BRCOND'],
    needs: ['vcc'],
    why: (root) => `${root.register(0)} comes from the vector ALU, so the branch tests it as a lane mask in VCC.`,
  }),
  bankRule({
    id: 'stack.allocate',
    opcodes: ['G_DYN_STACKALLOC'],
    needs: ['sgpr'],
    expand: allocateOnStack,
    why: (root, { target }) =>
      `The wave has one stack pointer, which moves by ${target.waveSize} times the largest ${root.register(1)} of any lane.`,
  }),
  bankRule({
    id: 'stack.lane-address',
    opcodes: ['G_AMDGPU_WAVE_ADDRESS'],
    needs: ['sgpr', 'sgpr'],
    why: () => "This turns the wave's stack offset into a private address, which is the same number in every lane.",
  }),
  bankRule({
    id: 'whole-wave',
    opcodes: ['G_AMDGPU_WHOLE_WAVE_FUNC_SETUP', 'G_AMDGPU_WHOLE_WAVE_FUNC_RETURN'],
    needs: ['vcc'],
    why: (root) => `${root.register(0)} says which lanes were active at the call, so it is a lane mask.`,
  }),
];
