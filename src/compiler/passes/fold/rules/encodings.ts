// The choice between an instruction's encodings.
import type { Instruction } from '../../../mir/instruction.ts';
import type { OpcodeName } from '../../../mir/names.ts';
import { ANY_OPCODE } from '../../../rewrite/pass.ts';
import { rule } from '../context.ts';
import type { FoldContext, FoldRule } from '../context.ts';
import { formOf, named, obstacleTo, recast, shortened, sourcesOf } from '../forms.ts';
import type { Form } from '../forms.ts';
import { constantIn, fileOf, isValue, nameOf, originsOf } from '../origins.ts';

const UNTIED: Partial<Record<OpcodeName, OpcodeName>> = {
  V_FMAC_F32_e64: 'V_FMA_F32_e64',
  V_FMAC_F64_e64: 'V_FMA_F64_e64',
  V_MAC_F32_e64: 'V_MAD_F32_e64',
};

/** Why the addend would have to be copied before it is overwritten. */
function reasonToCopy(root: Instruction, { lanes }: FoldContext): string | undefined {
  const addend = named(formOf(root), 'src2');
  if (!isValue(addend)) return undefined;
  const { definition, useCount } = addend.register;
  if (constantIn(addend) !== undefined) return `${nameOf(addend)} is a constant`;
  if (fileOf(originsOf(addend).at(-1)!) === 'sgpr') return `${nameOf(addend)} is a copy of an SGPR`;
  if (useCount > 1) return `${addend.register} has other readers`;
  return definition && !lanes.staysInLoops(root, definition)
    ? `the next trip reads ${nameOf(addend)} again`
    : undefined;
}

export const untieRule: FoldRule = rule({
  id: 'fold.untie',
  opcodes: Object.keys(UNTIED) as OpcodeName[],
  shape: 'an addend that would have to be copied first',
  match(root, context) {
    const reason = reasonToCopy(root, context);
    const form = reason && recast(formOf(root), UNTIED[root.opcode]!, context.target);
    return form ? { reason, form } : undefined;
  },
  emit: (build, { form }, _context, root) => build.reform(root, form.operands, form.info.name),
  why: ({ reason, form }, _context, root) =>
    `${root.opcode} overwrites its addend, but ${reason}. ${form.info.name} has a result of its own, and so needs no move first.`,
});

function shortForm(root: Instruction, { target }: FoldContext): Form | undefined {
  const long = formOf(root);
  const short = sourcesOf(long.info).length > 0 ? shortened(long, target) : undefined;
  return short && !obstacleTo(short, target) ? short : undefined;
}

export const shortRule: FoldRule = rule({
  id: 'fold.short',
  opcodes: [ANY_OPCODE],
  match: shortForm,
  emit: (build, form, _context, root) => build.reform(root, form.operands, form.info.name),
  why(form, _context, root) {
    const isTurned = named(form, 'src0') !== named(formOf(root), 'src0');
    const sources = isTurned ? ', and with its sources exchanged the second is a VGPR' : '';
    return `It uses no modifier${sources}, so it fits ${form.info.name}, which takes 4 bytes less.`;
  },
});
