// Branches. A divergent one is marked by an intrinsic, which fuses with the branch into a pseudo that sets EXEC.
import { eraseWithInputs } from '../../../lowering/dead-code.ts';
import type { Block } from '../../../mir/block.ts';
import type { Instruction } from '../../../mir/instruction.ts';
import { directConstantOf } from '../../../mir/look.ts';
import type { OpcodeName, Operation } from '../../../mir/names.ts';
import type { VirtualRegister } from '../../../mir/registers.ts';
import { S1, S32 } from '../../../mir/types.ts';
import { rule } from '../context.ts';
import type { LegalizeContext, LegalizeRule } from '../context.ts';
import { legal, legalFor, unsupported } from '../rows.ts';
import { table } from '../table.ts';

const PSEUDOS = new Map<Operation, OpcodeName>([
  ['llvm.amdgcn.if', 'SI_IF'],
  ['llvm.amdgcn.else', 'SI_ELSE'],
  ['llvm.amdgcn.loop', 'SI_LOOP'],
]);

interface DivergentBranch {
  readonly negation: Instruction | undefined;
  readonly conditional: Instruction;
  readonly unconditional: Instruction | undefined;
  /** Where the lanes for which the intrinsic gives true go, and where to go if there are none. */
  readonly active: Block;
  readonly idle: Block;
}

function soleReader(register: VirtualRegister): Instruction | undefined {
  return register.useCount === 1 ? register.users.find((user) => !user.isDebug) : undefined;
}

/** What reads the intrinsic's condition, past a negation if there is one. */
function readersOf(root: Instruction): Record<'negation' | 'conditional', Instruction | undefined> {
  const reader = soleReader(root.virtual(0));
  const negation = reader?.opcode === 'G_XOR' && directConstantOf(reader.register(2)) === -1n ? reader : undefined;
  return { negation, conditional: negation ? soleReader(negation.virtual(0)) : reader };
}

function describeMisuse(root: Instruction): string {
  const { negation, conditional } = readersOf(root);
  const condition = (negation ?? root).register(0);
  if (!conditional) return `${condition} is not read exactly once`;
  if (conditional.opcode !== 'G_BRCOND') return `${conditional.operation} reads ${condition}`;
  if (conditional.block !== root.block) return `the branch is in ${conditional.block}`;
  return conditional.next ? `${conditional.next.operation} follows the branch` : 'no block follows the branch';
}

function matchBranch(root: Instruction, { fn }: LegalizeContext): DivergentBranch | undefined {
  const { negation, conditional } = readersOf(root);

  if (conditional?.opcode !== 'G_BRCOND' || conditional.block !== root.block) return undefined;
  const unconditional = conditional.next;
  if (unconditional && unconditional.opcode !== 'G_BR') return undefined;
  const taken = conditional.operand(1, 'block').block;
  const other = unconditional?.operand(0, 'block').block ?? fn.blocks[fn.blocks.indexOf(root.block!) + 1];
  return (
    other && { negation, conditional, unconditional, active: negation ? other : taken, idle: negation ? taken : other }
  );
}

const divergentBranch = rule({
  id: 'legalize.branch.divergent',
  opcodes: [...PSEUDOS.keys()],
  shape: 'a condition that only the branch at the end of its block reads',
  match: matchBranch,
  mismatch: describeMisuse,
  emit(build, { negation, conditional, unconditional, active, idle }, { target }, root) {
    const [saved, masks] = [root.results.slice(1), root.sources];
    if (negation) eraseWithInputs(build, negation);
    build.before(conditional).emit(PSEUDOS.get(root.operation)!, saved, [...masks, idle]);
    if (unconditional) build.setOperand(unconditional, 0, active);
    else build.emit('G_BR', [], [active]);
    for (const mask of [...saved, ...masks]) if (mask.isVirtual) build.setClass(mask, target.laneMaskClass);
    build.erase(conditional);
  },
  why: ({ active, idle }, _context, root) =>
    `Lanes may disagree here, so ${PSEUDOS.get(root.operation)} switches some off and goes on to ${active}, or to ${idle} if none is left.`,
});

const strayBranchIntrinsic = rule({
  id: 'legalize.branch.stray-intrinsic',
  opcodes: [...PSEUDOS.keys()],
  reject: (root) =>
    `The condition from ${root.operation} must be read only by a G_BRCOND that ends the same block and has two places to go.`,
});

export const branchRules: readonly LegalizeRule[] = [
  ...table({ family: 'branch.always', opcodes: ['G_BR'], rows: legal() }),
  ...table({ family: 'branch', opcodes: ['G_BRCOND'], rows: [legalFor(S1, S32), unsupported()] }),
  divergentBranch,
  strayBranchIntrinsic,
];
