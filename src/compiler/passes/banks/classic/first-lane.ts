import type { Register } from '../../../mir/registers.ts';
import { S32 } from '../../../mir/types.ts';
import { on } from '../../../lowering/banked.ts';
import type { Builder } from '../../../rewrite/builder.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { bankOf, registerClass } from '../../../target/register-classes.ts';

/** Reads the first active lane of a vector value into SGPRs, a dword at a time. */
export function readFirstLane(build: Builder, source: Register): Register {
  const { type } = source;
  if (!type || type.bits % 32 !== 0) throw new NotModelled(`reading one lane of ${type ?? source}`);
  const vector = on(build, 'vgpr');
  const value = bankOf(source) === 'vgpr' ? source : vector.value('COPY', type, source);
  const isDword = type.bits === 32;
  const lanes = (isDword ? [value] : vector.unmerge(value, S32)).map((part) => {
    if (part.isVirtual && part.bank) build.setClass(part, registerClass('vgpr_32'));
    const result = { type: isDword ? type : S32, registerClass: registerClass('sreg_32_xm0') };
    return build.value('V_READFIRSTLANE_B32', result, part);
  });
  return isDword ? lanes[0] : on(build, 'sgpr').merge(type, lanes);
}
