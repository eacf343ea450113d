import { fileOf } from '../analysis/pressure.ts';
import { mirOf } from '../driver/code.ts';
import type { Instruction } from '../mir/instruction.ts';
import type { Register } from '../mir/registers.ts';
import type { Snapshot, State } from '../timeline/timeline.ts';
import type { TupleCopy, TupleSlice } from './types.ts';

type Move = TupleCopy['moves'][number];

function sliceOf(register: Register | undefined): TupleSlice | undefined {
  const file = register && fileOf(register);
  return file && !register.isVirtual ? { file, first: register.first, count: register.count } : undefined;
}

function asMove(instruction: Instruction | undefined): Move | undefined {
  const [to, from] = [sliceOf(instruction?.results[0]), sliceOf(instruction?.sources[0])];
  return instruction && to && from ? { instruction: instruction.id, from, to } : undefined;
}

/** The copies between physical registers that a stage has turned into moves, by the time of `state`. */
export function copiesOf(snapshot: Snapshot, state: State = snapshot): TupleCopy[] {
  const rewrites = snapshot.traits.expandsCopies && snapshot.trace()?.steps;
  if (!rewrites) return [];
  const [before, after] = [mirOf(snapshot.previous!.code())!, mirOf(state.code())!];
  const copies = new Map(before.instructions.flatMap((each) => (each.opcode === 'COPY' ? [[each.id, each]] : [])));
  const results = new Map(after.instructions.map((each) => [each.id, each]));
  return rewrites.flatMap(({ root, created }) => {
    const copy = root === undefined ? undefined : asMove(copies.get(root));
    const moves = copy ? created.flatMap((id) => asMove(results.get(id)) ?? []) : [];
    return copy && moves.length > 0 ? [{ ...copy, moves }] : [];
  });
}
