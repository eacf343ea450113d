// A reader of a copy reads the original.
import type { Instruction } from '../../../mir/instruction.ts';
import { withFlags, withRegister } from '../../../mir/operands.ts';
import type { Operand } from '../../../mir/operands.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { infoOf } from '../../../target/opcodes.ts';
import { classToRead, classWithin } from '../classes.ts';
import { HAS_ROOM, rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { formOf, isFlexible, obstacleTo, sourcesOf, withOperand } from '../forms.ts';
import type { Form } from '../forms.ts';
import { dwordsOf, fileOf, isSameValue, isValue, nameOf, offsetOf, originsOf, partOf, widthOf } from '../origins.ts';
import type { Value } from '../origins.ts';

interface Forwarding {
  readonly copy: Value;
  readonly original: Value;
}

function reading({ copy, original }: Forwarding): Operand {
  return withFlags(withRegister(copy, original.register), { subRegister: original.subRegister, isKill: false });
}

/** A relative move, for one, names a register and reaches others of the tuple that it lists as implicit. */
function relatesOperands(instruction: Instruction): boolean {
  const { isTerminator, isCall } = infoOf(instruction);
  return !isTerminator && !isCall && instruction.operands.some((each) => isValue(each) && each.isImplicit);
}

/** For each operand, the earliest place in the same register file that holds its value and that it can read. */
function forwardings(root: Instruction, { target }: FoldContext): Map<number, Forwarding> | undefined {
  let found: Map<number, Forwarding> | undefined;
  for (const [index, copy] of root.operands.entries()) {
    if (!isValue(copy)) continue;
    const original = originsOf(copy).findLast(
      (each) => each === copy || (fileOf(each) === fileOf(copy) && classToRead(each, root, index, target)),
    )!;
    if (!isSameValue(original, copy)) (found ??= new Map()).set(index, { copy, original });
  }
  return found && !relatesOperands(root) ? found : undefined;
}

/** The earliest SGPR that a VGPR is a copy of, and that has not changed by the time of `reader`. */
function scalarBehind(copy: Value, reader: Instruction, { lanes }: FoldContext): Value | undefined {
  if (fileOf(copy) !== 'vgpr') return undefined;
  const origins = originsOf(copy);
  const first = origins.findIndex((each) => fileOf(each) === 'sgpr');
  if (first < 0) return undefined;
  const crossing = origins[first - 1].register.definition!;
  return origins
    .slice(first)
    .findLast(({ register: { definition } }) => definition && lanes.keepsScalar(definition, crossing, reader));
}

/** The first source that can be an SGPR, or failing that the first that is a copy of one. */
function scalarSource(root: Instruction, context: FoldContext): (Forwarding & { form: Form }) | undefined {
  const { target } = context;
  const { info, operands } = formOf(root);
  const choices = sourcesOf(info).flatMap((index) => {
    const copy = operands[index];
    const original = isValue(copy) && isFlexible(info, index, target) && scalarBehind(copy, root, context);
    return original ? { copy, original, form: withOperand(formOf(root), index, reading({ copy, original })) } : [];
  });
  return choices.find(({ form }) => !obstacleTo(form, target)) ?? choices[0];
}

/** The run of another tuple that has the same dwords in the same order. */
function reassembled(root: Instruction, { target }: FoldContext): Value | undefined {
  const result = root.virtual(0);
  if (result.bits % 32 !== 0) return undefined;
  const dwords = dwordsOf(withFlags(root.operand(0, 'register'), { isDef: false }) as Value).map(
    (dword) => originsOf(dword)[1] as Value | undefined,
  );
  const [first] = dwords;
  if (!first || offsetOf(first) + result.bits > first.register.bits) return undefined;
  if (!dwords.every((each, dword) => each && isSameValue(each, partOf(first, 32 * dword, 32)))) return undefined;
  const whole = partOf(first, 0, result.bits);
  return whole && classWithin(whole, undefined, target) ? whole : undefined;
}

export const copyRules: readonly FoldRule[] = [
  rule({
    id: 'fold.copy',
    opcodes: [ANY_OPCODE],
    match: forwardings,
    emit: (build, found, _context, root) =>
      build.reform(
        root,
        root.operands.map((operand, index) => (found.has(index) ? reading(found.get(index)!) : operand)),
      ),
    why(found) {
      const [{ copy, original }] = found.values();
      const others = found.size - 1;
      const rest = others > 0 ? ` The same goes for ${others} more ${others > 1 ? 'operands' : 'operand'}.` : '';
      return `${nameOf(copy)} holds the same bits as ${nameOf(original)}, so the instruction reads that, and a copy that nothing else reads goes.${rest}`;
    },
  }),
  rule({
    id: 'fold.copy.tuple',
    opcodes: ['REG_SEQUENCE'],
    shape: 'parts that lie in this order in another tuple',
    match: reassembled,
    emit: (build, whole, _context, root) => build.reform(root, [root.operands[0], whole], 'COPY'),
    why: (whole, _context, root) =>
      `The parts of ${root.register(0)} lie side by side in ${nameOf(whole)} already, so it is a copy of that.`,
  }),
  rule({
    id: 'fold.copy.from-scalar',
    opcodes: ['COPY'],
    shape: 'a part of a VGPR copy of SGPRs',
    match(root, context) {
      const [result, copy] = [root.operand(0, 'register'), root.operands[1]];
      if (fileOf(result) !== 'vgpr' || !isValue(copy) || widthOf(copy) === copy.register.bits) return undefined;
      const original = scalarBehind(copy, root, context);
      return original && classWithin(original, undefined, context.target) ? { copy, original } : undefined;
    },
    emit: (build, found, _context, root) => build.reform(root, root.operands.with(1, reading(found))),
    why: ({ copy, original }) =>
      `${nameOf(copy)} came from ${nameOf(original)}, so this part is copied straight from there, and the rest of ${copy.register} need not be.`,
  }),
];

export const scalarSourceRule: FoldRule = rule({
  id: 'fold.scalar-source',
  opcodes: [ANY_OPCODE],
  match: scalarSource,
  guards: [HAS_ROOM],
  emit: (build, { form }, _context, root) => build.reform(root, form.operands),
  why: ({ copy, original }, { target }, { opcode }) =>
    `${nameOf(copy)} is a copy of the SGPR value ${nameOf(original)}, which the instruction can read itself: on ${target.name}, its constant bus carries ${target.constantBusLimit(opcode) > 1 ? 'two such values' : 'one such value'}.`,
});
