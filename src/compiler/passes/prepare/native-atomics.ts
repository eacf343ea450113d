// Which read-modify-write operations the GPU can be trusted to do by itself.
import type { IrInstruction } from '../../ir/instruction.ts';
import { bitsOf } from '../../ir/layout.ts';
import { addressSpaceOf } from '../../ir/types.ts';
import { AddressSpace } from '../../mir/types.ts';
import type { Feature, Subtarget } from '../../target/subtarget.ts';

/** By type: the feature that gives the instruction for global memory, and that for flat addresses. */
type Needs = Readonly<Record<string, readonly [Feature, Feature] | undefined>>;

const FLOAT_ADD: Needs = {
  float: ['atomic-fadd-rtn-insts', 'flat-atomic-fadd-f32-inst'],
  double: ['gfx90a-insts', 'gfx90a-insts'],
  '<2 x half>': ['atomic-buffer-global-pk-add-f16-insts', 'atomic-flat-pk-add-16-insts'],
  '<2 x bfloat>': ['atomic-global-pk-add-bf16-inst', 'atomic-flat-pk-add-16-insts'],
};
const FLOAT_ADD_WITHOUT_RESULT: Readonly<Record<string, Feature | undefined>> = {
  float: 'atomic-fadd-no-rtn-insts',
  '<2 x half>': 'atomic-buffer-global-pk-add-f16-no-rtn-insts',
};
const FLOAT_BOUND: Needs = {
  float: ['atomic-fmin-fmax-global-f32', 'atomic-fmin-fmax-flat-f32'],
  double: ['atomic-fmin-fmax-global-f64', 'atomic-fmin-fmax-flat-f64'],
};

function hasInstruction(atomic: IrInstruction, target: Subtarget): boolean {
  const { type, details, useCount } = atomic;
  const space = addressSpaceOf(atomic.address!.type);
  const isShared = space === AddressSpace.local || space === AddressSpace.region;
  const meets = (needs: Needs): boolean => {
    const feature = needs[type.text]?.[Number(space === AddressSpace.flat)];
    return !!feature && target.has(feature);
  };
  if (![32, 64].includes(bitsOf(type))) return false;
  switch (details.update) {
    case 'nand':
    case 'fsub':
    case 'fmaximum':
    case 'fminimum':
      return false;
    case 'usub_cond':
      return type.text === 'i32' && target.generation >= 12;
    case 'usub_sat':
      return type.text === 'i32' && target.has('gfx10-3-insts');
    case 'fmax':
    case 'fmin':
      return isShared ? type.text in FLOAT_BOUND : meets(FLOAT_BOUND);
    case 'fadd': {
      if (isShared && type.text === 'float') return target.generation >= 8;
      if (isShared)
        return (
          type.text in FLOAT_ADD && target.has(type.text === 'double' ? 'gfx90a-insts' : 'atomic-ds-pk-add-16-insts')
        );
      const blind = useCount === 0 && space !== AddressSpace.flat && FLOAT_ADD_WITHOUT_RESULT[type.text];
      return meets(FLOAT_ADD) || (!!blind && target.has(blind));
    }
    default:
      return true;
  }
}

function flushesDenormals(atomic: IrInstruction): boolean {
  const { attributes } = atomic.block!.parent;
  const mode = attributes.string('denormal-fp-math-f32') ?? attributes.string('denormal-fp-math') ?? '';
  return /^preserve-sign(,preserve-sign)?$/.test(mode) || !!atomic.attached('amdgpu.ignore.denormal.mode');
}

/** Why an `atomicrmw` cannot be one instruction, as a sentence. Undefined if it can. */
export function obstacleTo(atomic: IrInstruction, target: Subtarget): string | undefined {
  const { type, details } = atomic;
  const { update, syncScope } = details;
  if (!hasInstruction(atomic, target)) return `${target.name} has no atomic ${update} of ${type.text} for this memory.`;
  const space = addressSpaceOf(atomic.address!.type);
  if (space === AddressSpace.local || space === AddressSpace.region || update === 'add' || update === 'xchg')
    return undefined;

  const reachesAll = target.has('agent-scope-fine-grained-remote-memory-atomics');
  const isNear = !!atomic.attached('amdgpu.no.remote.memory') && (reachesAll || type.kind === 'integer');
  const isSystemWide = !syncScope || syncScope === 'one-as';
  if (!atomic.attached('amdgpu.no.fine.grained.memory') && !isNear && (isSystemWide || !reachesAll))
    return `An atomic ${update} may not work on memory shared with the host, and no !amdgpu.no.fine.grained.memory rules that out.`;
  const keepsDenormals = target.has('memory-atomic-fadd-f32-denormal-support');
  if (update === 'fadd' && type.text === 'float' && !keepsDenormals && !flushesDenormals(atomic))
    return `The atomic fadd of ${target.name} flushes denormals, which this function keeps.`;
  return undefined;
}
