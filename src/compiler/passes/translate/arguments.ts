// Where a shader's arguments arrive, and what llc records of that.
import { DEFAULT_MACHINE_INFO } from '../../mir/function-info.ts';
import type { ArgumentLocation } from '../../mir/function-info.ts';
import type { FunctionLiveIn } from '../../mir/function.ts';
import type { PhysicalRegister, Register } from '../../mir/registers.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { IrArgument, IrDefinition, IrInstruction } from '../../syntax/ir/tree.ts';
import { shortName, tuple } from '../../target/physical-registers.ts';
import { registerClass } from '../../target/register-classes.ts';

import { lowLevelTypeOf } from './context.ts';
import type { Translation } from './context.ts';
import { namesReadBy } from './ir-passes.ts';
import { joinParts, registerCount } from './register-parts.ts';

/** A pixel shader's first VGPR arguments stand for hardware inputs, each of which can be switched off. */
const PIXEL_INPUTS = 16;
const PERSPECTIVE_INPUTS = 0xf;
const INTERPOLATION_INPUTS = 0x7f;
const POSITION_W_INPUT = 1 << 11;
/** Hull and geometry shaders get their scratch offset here, whatever their arguments. */
const MERGED_SHADER_SCRATCH_SGPR = 5;
const REGISTER_LIMITS = { sgpr: 32, vgpr: 128 } as const;

/** Hands out the SGPRs and the VGPRs in order. */
export class RegisterQueue {
  readonly taken = { sgpr: 0, vgpr: 0 };

  take(file: 'sgpr' | 'vgpr', count: number): PhysicalRegister[] {
    if (this.taken[file] + count > REGISTER_LIMITS[file]) {
      throw new NotModelled(`a shader that passes more than ${REGISTER_LIMITS[file]} ${file.toUpperCase()}s`);
    }
    return Array.from({ length: count }, () => tuple(file, this.taken[file]++, 1));
  }
}

export function translateArguments(
  translation: Translation,
  definition: IrDefinition,
  body: readonly IrInstruction[],
): void {
  const { build } = translation;
  const { target, block } = build;
  const values = new Map(definition.arguments.map((each) => [each, build.register(lowLevelTypeOf(each.type))]));
  const queue = new RegisterQueue();
  const hidden: Record<string, PhysicalRegister> = {};
  if (target.os === 'mesa3d') hidden.implicitBufferPtr = tuple('sgpr', queue.take('sgpr', 2)[0].first, 2);

  const isPixelShader = definition.info.callingConvention === 'amdgpu_ps';
  const { unused, enabled } = isPixelShader ? pixelInputs(definition, body) : { unused: [], enabled: 0 };
  // The hardware hangs unless some interpolation input is on, so the first is switched on and left unread.
  const forcesInput =
    isPixelShader && !(enabled & (enabled & POSITION_W_INPUT ? PERSPECTIVE_INPUTS : INTERPOLATION_INPUTS));
  if (forcesInput) queue.take('vgpr', 2);

  const liveIns: PhysicalRegister[] = [];
  for (const [argument, value] of values) {
    translation.define(argument.name, [value]);
    if (unused.includes(argument)) continue;
    const locations = queue.take(argument.isInRegister ? 'sgpr' : 'vgpr', registerCount(value.type!, target));
    liveIns.push(...locations);
    receive(translation, argument, value, locations);
  }
  for (const argument of unused) skip(translation, argument, values.get(argument)!);

  const inputs = enabled | Number(forcesInput);
  const carried = {
    numWaveDispatchSGPRs: queue.taken.sgpr,
    numWaveDispatchVGPRs: queue.taken.vgpr,
    returnsVoid: body.at(-1)!.operands.length === 0,
    psInputAddr: inputs,
    psInputEnable: inputs,
  };
  if (!target.has('architected-flat-scratch')) {
    const isMerged = target.generation >= 9 && ['amdgpu_hs', 'amdgpu_gs'].includes(definition.info.callingConvention);
    hidden.privateSegmentWaveByteOffset = tuple('sgpr', isMerged ? MERGED_SHADER_SCRATCH_SGPR : queue.taken.sgpr, 1);
  }
  const why = (): string => 'The header records which registers the hardware fills before the first instruction.';
  translation.step('translate.inputs', definition.span, why, () => {
    liveIns.sort((a, b) => a.file.localeCompare(b.file) || a.first - b.first);
    build.outline.setLiveIns(
      block,
      liveIns.map((register) => ({ register })),
    );
    build.outline.editInfo({}, carried);
    recordHiddenArguments(translation, hidden);
  });
}

function pixelInputs(
  definition: IrDefinition,
  body: readonly IrInstruction[],
): { unused: IrArgument[]; enabled: number } {
  const used = namesReadBy(body);
  const inputs = definition.arguments.filter(({ isInRegister }) => !isInRegister).slice(0, PIXEL_INPUTS);
  return {
    unused: inputs.filter(({ name }) => !used.has(name)),
    enabled: inputs.reduce((mask, { name }, index) => (used.has(name) ? mask | (1 << index) : mask), 0),
  };
}

function receive(translation: Translation, argument: IrArgument, value: Register, locations: PhysicalRegister[]): void {
  const { name, isInRegister, span } = argument;
  const where = (): string =>
    shortName(tuple(locations[0].file, locations[0].first, 1)) +
    (locations.length > 1 ? ` to ${shortName(locations.at(-1)!)}` : '');
  const why = (): string =>
    isInRegister
      ? `${name} is marked inreg, so the whole wave shares one value, which arrives in ${where()}.`
      : `${name} is not marked inreg, so each lane has its own value, which arrives in ${where()}.`;
  translation.step('translate.argument', span, why, () => joinParts(translation.build, value, locations));
}

function skip(translation: Translation, { name, span }: IrArgument, value: Register): void {
  const why = (): string => `Nothing reads ${name}, so this pixel shader input is switched off and takes no register.`;
  translation.step('translate.argument.unused', span, why, () => translation.share('G_IMPLICIT_DEF', value, '', []));
}

function recordHiddenArguments({ build }: Translation, hidden: Readonly<Record<string, PhysicalRegister>>): void {
  const locations: Record<string, ArgumentLocation> = {};
  const liveIns: FunctionLiveIn[] = [];
  for (const [name, register] of Object.entries(hidden)) {
    locations[name] = { register };
    liveIns.push({ register, virtual: build.register(registerClass(`sgpr_${register.bits}`)) });
  }
  build.outline.setFunctionLiveIns(liveIns);
  const { denormalMode, denormalModeF32 = denormalMode } = build.target.switches;
  const [keepsF32, keepsOthers] = [denormalModeF32, denormalMode].map((each) => each !== 'preserve-sign');
  const mode = {
    ...DEFAULT_MACHINE_INFO.mode,
    ieee: false,
    fp32InputDenormals: keepsF32,
    fp32OutputDenormals: keepsF32,
    fp64Fp16InputDenormals: keepsOthers,
    fp64Fp16OutputDenormals: keepsOthers,
  };
  build.outline.editInfo({ ...DEFAULT_MACHINE_INFO, isEntryFunction: true, mode, arguments: locations });
}
