import { bankOf } from '../../../../target/register-classes.ts';
import { rule } from '../../context.ts';
import type { SelectRule } from '../../context.ts';
import { ACCESS_OPCODES, accessOf, hasKnownShape, whyNoAccess } from './access.ts';
import { bufferRules } from './buffer.ts';
import { flatRule, globalRules } from './flat.ts';
import { globalBufferRules } from './global-buffer.ts';
import { ldsRules } from './lds.ts';
import { loadToLdsRules } from './load-to-lds.ts';
import { prefetchRules } from './prefetch.ts';
import { scalarBufferRules } from './scalar-buffer.ts';
import { scalarLoadRules } from './scalar.ts';
import { scratchRules } from './scratch.ts';

const noSuchAccess = rule({
  id: 'select.memory.unsupported',
  opcodes: ACCESS_OPCODES,
  shape: 'one memory operand of a size that is modelled',
  match: (root, { target }) => accessOf(root, target),
  mismatch: whyNoAccess,
  reject(access, { target }, root) {
    const { kind, type, bits, memory } = access;
    const what = `${memory.ordering && kind !== 'atomic' ? 'an atomic' : 'a'} ${root.opcode} of ${type}`;
    if (!hasKnownShape(access))
      return `LLVM's patterns go by type, and it has none for ${what}${bits === type.bits ? '' : ` that touches ${bits} bits`}.`;
    return `${target.name} has no instruction for ${what} on ${bankOf(root.register(0))} in address space ${memory.addressSpace}.`;
  },
});

export const memoryRules: readonly SelectRule[] = [
  ...scalarLoadRules,
  ...globalBufferRules,
  ...globalRules,
  flatRule,
  ...scratchRules,
  ...ldsRules,
  ...bufferRules,
  ...loadToLdsRules,
  ...prefetchRules,
  ...scalarBufferRules,
  noSuchAccess,
];
