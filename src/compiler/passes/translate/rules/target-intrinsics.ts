// The intrinsics that stay intrinsics in MIR, for the legalizer and the selector to deal with.
import { intrinsicOf } from '../../../analysis/ir-calls.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import type { IntrinsicName } from '../../../mir/names.ts';
import { intrinsic } from '../../../mir/operands.ts';
import type { Source } from '../../../rewrite/builder.ts';
import { intrinsicAccesses } from '../intrinsic-accesses.ts';
import { inOrder, flagsOf } from '../rule.ts';
import { metadataOperand } from './generic-intrinsics.ts';

/** Those of other targets' and of LLVM's own that llc has no generic opcode for. */
const ALSO_KEPT: readonly IntrinsicName[] = [
  'llvm.returnaddress',
  'llvm.frameaddress',
  'llvm.donothing',
  'llvm.memset.inline',
  'llvm.arithmetic.fence',
];

function staysIntrinsic(call: IrInstruction): boolean {
  const name = intrinsicOf(call)?.name;
  return name !== undefined && (name.startsWith('llvm.amdgcn.') || ALSO_KEPT.includes(name));
}

function opcodeFor(call: IrInstruction): `G_INTRINSIC${'_CONVERGENT' | ''}${'_W_SIDE_EFFECTS' | ''}` {
  const { isConvergent, hasSideEffects } = intrinsicOf(call)!;
  return `G_INTRINSIC${isConvergent ? '_CONVERGENT' : ''}${hasSideEffects ? '_W_SIDE_EFFECTS' : ''}`;
}

export const TARGET_INTRINSIC_RULES = inOrder([
  {
    id: 'translate.intrinsic',
    for: ['call'],
    takes: staysIntrinsic,
    emit(translation, call) {
      const called = intrinsicOf(call)!;
      const results = translation.registersOf(call);
      const sources = call.arguments.map((value, position): Source => {
        if (value.kind === 'metadata') return metadataOperand(translation, value);
        if (!called.immediateArguments.includes(position)) return translation.registerOf(value);
        if (value.kind === 'float') return { kind: 'float', format: value.type.format, pattern: value.pattern };
        return value.kind === 'integer' ? value.value : 0;
      });
      const extras = { flags: flagsOf(call), memory: intrinsicAccesses(translation, call, called) };
      translation.build.emit(opcodeFor(call), results, [intrinsic(called.name), ...sources], extras);
    },
    why(call) {
      const { name, isConvergent, hasSideEffects, immediateArguments } = intrinsicOf(call)!;
      const traits = [
        isConvergent && 'depends on which lanes are active',
        hasSideEffects && 'touches memory or other state',
      ];
      const cause = traits.filter(Boolean).join(' and ') || 'only computes a value';
      const encoded =
        immediateArguments.length > 0 ? ' The arguments that the hardware encodes become immediates.' : '';
      return `${name} ${cause}, so the call becomes a ${opcodeFor(call)}.${encoded}`;
    },
  },
]);
