// What both bank selectors ask of a load's memory operand before they make the load scalar.
import { isConstantSpace, isUnwritten, namesUniformPointer } from '../analysis/scalar-memory.ts';
import type { Instruction } from '../mir/instruction.ts';
import { alignmentOf } from '../mir/memory.ts';
import { targetLacks } from '../rewrite/guards.ts';
import type { Guard, RuleContext } from '../rewrite/rule.ts';

const memoryBits = (root: Instruction): number => 8 * Math.ceil((root.memory[0].type?.bits ?? 0) / 8);

function isScalarSubword(root: Instruction, { target }: RuleContext): boolean {
  const bits = memoryBits(root);
  return target.generation >= 12 && (bits === 8 || bits === 16) && 8 * alignmentOf(root.memory[0]) >= bits;
}

function explainUnnamedPointer(root: Instruction): string {
  const { base, addressSpace } = root.memory[0];
  const named = base
    ? `${base.text} is not known to be one`
    : `this one names none (try: from \`ptr addrspace(${addressSpace}) poison\`)`;
  return `Though ${root.register(1)} is in SGPRs, a load is scalar only when its memory operand names a uniform pointer, and ${named}.`;
}

export const SCALAR_ACCESS: readonly Guard[] = [
  {
    holds: (root) => root.memory.length === 1,
    whyNot: () => 'A scalar load needs exactly one memory operand to say what it reads.',
  },
  {
    holds: (root, context) => alignmentOf(root.memory[0]) >= 4 || isScalarSubword(root, context),
    whyNot: (root) => `A scalar load needs an alignment of 4 bytes, and this has ${alignmentOf(root.memory[0])}.`,
  },
  {
    holds: ({ memory: [access] }) => !access.ordering && (!access.isVolatile || isConstantSpace(access.addressSpace)),
    whyNot: () => 'An atomic or volatile load may not go through the scalar cache.',
  },
  {
    holds: (root) => isUnwritten(root.memory[0]),
    whyNot: () =>
      'The scalar cache does not see stores, and this memory is not constant, invariant or marked amdgpu-noclobber.',
  },
  {
    holds: (root, { fn }) => namesUniformPointer(root.memory[0], fn),
    whyNot: explainUnnamedPointer,
  },
];

export const needsWholeDword: Guard = {
  holds: (root, context) => memoryBits(root) !== 32 && !isScalarSubword(root, context),
  whyNot: (root, { target }) => `${target.name} has a scalar load of ${memoryBits(root)} bits.`,
};

export const alignedTo16: Guard = {
  holds: (root) => alignmentOf(root.memory[0]) >= 16,
  whyNot: (root) =>
    `Reading a fourth dword is safe only at an alignment of 16, and this has ${alignmentOf(root.memory[0])}.`,
};

export const lacksThreeDwords = targetLacks('a scalar load of three dwords', (target) =>
  target.has('scalar-dwordx3-loads'),
);
