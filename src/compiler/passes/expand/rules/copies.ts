import type { Instruction } from '../../../mir/instruction.ts';
import { FatalError } from '../../../rewrite/failures.ts';
import { shortName } from '../../../target/physical-registers.ts';
import { rule } from '../context.ts';
import type { ExpandRule } from '../context.ts';
import { COPY_OPCODES, copyRule, readCopy, sourceIndex, writtenCopy } from '../copy.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { agprCopyRules } from './agpr-copies.ts';
import { halfCopyRules } from './half-copies.ts';
import { scalarCopyRules } from './scalar-copies.ts';
import { vectorCopyRules } from './vector-copies.ts';

function becomeKill(build: Builder, root: Instruction): void {
  const operands =
    root.opcode === 'COPY' ? root.operands : root.operands.filter((_, index) => index !== 1 && index !== 3);
  build.edit(root, { opcode: 'KILL', operands });
}

const unneededCopyRules = [
  rule({
    id: 'expand.copy.dead',
    opcodes: COPY_OPCODES,
    shape: 'a result that is marked dead',
    match: (root) =>
      root.operands.every((each) => each.kind !== 'register' || !each.isDef || each.isDead) ? root : undefined,
    emit: becomeKill,
    why: (root) => `Nothing reads ${root.register(0)}, so no move is made, and a KILL keeps the liveness marks.`,
  }),
  rule({
    id: 'expand.copy.undefined',
    opcodes: ['COPY'],
    shape: 'a source that is marked undef',
    match: (root) => (root.operand(1, 'register').isUndef ? root : undefined),
    emit: becomeKill,
    why: (root) =>
      `${root.register(1)} holds no value, so no move is made, and a KILL marks ${root.register(0)} as defined.`,
  }),
  rule({
    id: 'expand.copy.in-place',
    opcodes: COPY_OPCODES,
    shape: 'the same register on both sides',
    match: (root) => {
      const copy =
        root.register(0).isVirtual || root.register(sourceIndex(root)).isVirtual ? undefined : writtenCopy(root);
      return copy && copy.to === copy.from ? copy : undefined;
    },
    emit: (build, { root }) => {
      if (root.operands.length > 2) becomeKill(build, root);
    },
    why: ({ to }) => `The value is in ${shortName(to)} already, so no move is needed.`,
  }),
  rule({
    id: 'expand.copy.own-half',
    opcodes: ['COPY'],
    shape: 'a copy between a register and its own low half',
    match: (root) => {
      const copy = readCopy(root);
      return copy.to === copy.from ? copy : undefined;
    },
    emit: (build, { root }) => build.edit(root, { opcode: 'BUNDLE', operands: root.operands.slice(2) }),
    why: ({ to }) => `The value is in ${shortName(to)} already, and LLVM leaves an empty bundle in place of the copy.`,
  }),
];

const illegalCopy = copyRule({
  id: 'expand.copy.vector-to-scalar',
  to: ['sgpr'],
  from: ['vgpr', 'agpr'],
  widths: { description: 'any width', fit: () => true },
  emit: (_build, { to, from }) => {
    throw new FatalError(`Illegal VGPR to SGPR copy: ${explainIllegal(shortName(to), shortName(from))}`);
  },
  why: explainIllegal,
});

function explainIllegal(to: string, from: string): string {
  return `${from} has a value for each lane and ${to} holds only one, so no move can do this; V_READFIRSTLANE_B32 picks a lane.`;
}

export const copyRules: readonly ExpandRule[] = [
  ...unneededCopyRules,
  ...scalarCopyRules,
  illegalCopy,
  ...vectorCopyRules,
  ...agprCopyRules,
  ...halfCopyRules,
];
