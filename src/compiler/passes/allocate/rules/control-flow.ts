// Divergent control flow becomes arithmetic on EXEC. Lanes are switched off only by terminators, and switched on again
// at the top of a block, so that the copies for phis always run in the lanes that pass through.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import type { RegisterOperand } from '../../../mir/operands.ts';
import type { Builder, Destination, Source } from '../../../rewrite/builder.ts';
import type { Rule } from '../../../rewrite/rule.ts';
import { SCC } from '../../../target/physical-registers.ts';
import { bankOf } from '../../../target/register-classes.ts';
import { rule, sourceAt, widthOf } from '../pieces.ts';

/** A scalar operation that has an opcode for each wave size. */
type MaskOperation = 'AND' | 'ANDN2' | 'OR' | 'OR_SAVEEXEC';

function emitMask(build: Builder, operation: MaskOperation, result: Destination, ...sources: Source[]): Instruction {
  return build.emit(`S_${operation}_B${build.target.waveSize}`, [result], sources, { dead: [SCC] });
}

function narrowAndBranch(
  build: Builder,
  operation: 'AND' | 'ANDN2',
  mask: Source,
  branch: OpcodeName,
  target: Source,
): void {
  const { exec, waveSize } = build.target;
  build.emit(`S_${operation}_B${waveSize}_term`, [exec], [exec, mask], { dead: [SCC] });
  build.emit(branch, [], [target]);
}

/** Whether this instruction is one that switches lanes on again. */
export function restoresLanes({ opcode, operands: [result] }: Instruction): boolean {
  const writesExec = result?.kind === 'register' && !result.register.isVirtual && result.register.file === 'exec';
  return /^S_OR_SAVEEXEC_B\d+$/.test(opcode) || (writesExec && /^S_OR_B\d+$/.test(opcode));
}

/** Stands the builder as near the top of the block as the mask allows, and returns the mask to read there. */
function hoist(build: Builder, root: Instruction, maskAt: number): RegisterOperand {
  const block = root.block!;
  const given = sourceAt(root, maskAt);
  let mask = given;
  for (;;) {
    if (!mask.register.isVirtual || mask.register.definitions.length > 1) return given;
    const { definition } = mask.register;
    if (definition?.block !== block || definition.isPhi) break;
    if (definition.opcode !== 'COPY' || mask.subRegister || !block.precedes(definition, root)) return given;
    mask = sourceAt(definition, 1);
    if (bankOf(mask.register) === 'vgpr' || widthOf(mask) !== build.target.waveSize) return given;
  }
  let place = block.firstNonPhi!;
  while (restoresLanes(place)) place = place.next!;
  build.before(place);
  return mask;
}

export const controlFlowRules: readonly Rule[] = [
  rule({
    id: 'allocate.if',
    opcodes: ['SI_IF'],
    emit: (build, root) => {
      emitMask(build, 'ANDN2', root.register(0), build.target.exec, sourceAt(root, 1));
      narrowAndBranch(build, 'AND', sourceAt(root, 1), 'S_CBRANCH_EXECZ', root.operands[2]);
    },
    why: (root) =>
      `The lanes in which ${root.register(1)} is false leave EXEC and wait in ${root.register(0)}; the wave skips ahead only if no lane is left.`,
  }),
  rule({
    id: 'allocate.else',
    opcodes: ['SI_ELSE'],
    emit: (build, root) => {
      emitMask(build, 'OR_SAVEEXEC', root.register(0), hoist(build, root, 1));
      narrowAndBranch(build.before(root), 'ANDN2', root.register(0), 'S_CBRANCH_EXECZ', root.operands[2]);
    },
    why: (root) =>
      `The lanes waiting in ${root.register(1)} come back at the top of the block, and at its end those that ran the first branch leave to wait in ${root.register(0)}.`,
  }),
  rule({
    id: 'allocate.join',
    opcodes: ['SI_END_CF'],
    emit: (build, root, { target: { exec } }) => void emitMask(build, 'OR', exec, exec, hoist(build, root, 0)),
    why: (root) => `The paths meet here, so the lanes waiting in ${root.register(0)} go back into EXEC.`,
  }),
  rule({
    id: 'allocate.break',
    opcodes: ['SI_IF_BREAK'],
    emit: (build, root, { target }) => {
      const leaving = emitMask(build, 'AND', target.laneMaskClass, target.exec, sourceAt(root, 1)).register(0);
      emitMask(build, 'OR', root.register(0), leaving, sourceAt(root, 2));
    },
    why: (root) =>
      `The active lanes in which ${root.register(1)} holds join those in ${root.register(2)}, which have left the loop already.`,
  }),
  rule({
    id: 'allocate.loop',
    opcodes: ['SI_LOOP'],
    emit: (build, root) => narrowAndBranch(build, 'ANDN2', sourceAt(root, 0), 'S_CBRANCH_EXECNZ', root.operands[1]),
    why: (root) => `The lanes in ${root.register(0)} leave EXEC, and the wave goes round again while any lane is left.`,
  }),
  rule({
    id: 'allocate.waterfall',
    opcodes: ['SI_WATERFALL_LOOP'],
    emit: (build, root) => void build.emit('S_CBRANCH_EXECNZ', [], [root.operands[0]]),
    why: () => 'The wave goes round again while any lane has not had its turn.',
  }),
];
