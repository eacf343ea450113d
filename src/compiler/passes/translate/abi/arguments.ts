// The arguments of shaders and of functions that can be called, which arrive in registers and on the stack.
import { numbersIn } from '../../../analysis/launch.ts';
import { NO_ATTRIBUTES } from '../../../ir/attributes.ts';
import { pointerType } from '../../../ir/types.ts';
import type { IrArgument } from '../../../ir/values.ts';
import { AddressSpace } from '../../../mir/types.ts';
import { NotModelled } from '../../../rewrite/failures.ts';
import { tuple } from '../../../target/physical-registers.ts';
import type { Translation } from '../context.ts';
import { leavesOf } from '../low-level-types.ts';
import { alignFrame, STACK_POINTER_TYPE } from '../stack.ts';
import { Assigner, familyOf, passedAs, placeResult, stackAlignmentOf, stackSlotsIn } from './conventions.ts';
import type { Placement } from './conventions.ts';
import { addInput, Inputs, markLiveIn } from './inputs.ts';
import { WAIVERS } from './needs.ts';
import { tailCallSlots } from './tail-calls.ts';
import { describePlaces, receive, registersIn } from './transfer.ts';

export const ARGUMENT_RULES = [
  'translate.inputs',
  'translate.argument',
  'translate.argument.unused',
  'translate.argument.result',
  'translate.argument.active-lanes',
];

/** A pixel shader's first VGPR arguments stand for hardware inputs, each of which can be switched off. */
const PIXEL_INPUTS = 16;
const PERSPECTIVE_INPUTS = 0xf;
const INTERPOLATION_INPUTS = 0x7f;
const POSITION_W_INPUT = 1 << 11;
/** Hull and geometry shaders get their scratch offset here, whatever their arguments. */
const MERGED_SHADER_SCRATCH_SGPR = 5;

const PLACING_ATTRIBUTES = ['inreg', 'byval', 'signext', 'zeroext'];

interface PixelInputs {
  readonly unused: readonly IrArgument[];
  /** Masks of the inputs that have registers, and of those that are filled. */
  readonly allocated: number;
  readonly enabled: number;
  readonly forcesFirst: boolean;
}

/** The hardware hangs unless some interpolation input is on. */
const hangs = (mask: number): boolean =>
  !(mask & (mask & POSITION_W_INPUT ? PERSPECTIVE_INPUTS : INTERPOLATION_INPUTS));

function pixelInputs({ definition, fn, target }: Translation, values: readonly IrArgument[]): PixelInputs {
  if (definition.convention !== 'amdgpu_ps') return { unused: [], allocated: 0, enabled: 0, forcesFirst: false };
  const inputs = values.filter((value) => !definition.attributesOf(value).has('inreg')).slice(0, PIXEL_INPUTS);
  const used = inputs.reduce((mask, { useCount }, index) => (useCount > 0 ? mask | (1 << index) : mask), 0);
  const wanted = used | (numbersIn(fn.ir, 'InitialPSInputAddr')[0] ?? 0);
  const forcesFirst = hangs(wanted);
  const [allocated, filled] = [wanted, used].map((mask) => mask | Number(forcesFirst));
  const enabled = target.os === 'amdpal' && hangs(filled) ? filled | (allocated & -allocated) : filled;
  return { unused: inputs.filter((_, index) => !(wanted & (1 << index))), allocated, enabled, forcesFirst };
}

function whyThere({ definition }: Translation, argument: IrArgument, placements: readonly Placement[]): string {
  const where = describePlaces(placements);
  if (placements[0].copied)
    return `${argument} is marked byval, so it points to a copy that the caller has put on the stack.`;
  return definition.attributesOf(argument).has('inreg') && placements[0].locations[0].register?.file === 'sgpr'
    ? `${argument} is marked inreg, so the whole wave shares one value, which arrives ${where}.`
    : `Each lane has its own value of ${argument}, which arrives ${where}.`;
}

/** Keeps the arguments out of the registers of the hidden inputs. */
function reserveInputs(translation: Translation, inputs: Inputs, assigner: Assigner): void {
  const { fn, definition } = translation;
  const family = familyOf(definition.convention);
  if (family !== 'function') return;
  assigner.reserve(fn.info.arguments.workItemIDX.register!);
  if (fn.info.scratchRSrcReg) assigner.reserve(fn.info.scratchRSrcReg);
  for (const name of Object.keys(WAIVERS).filter((each) => inputs.needed.has(each))) {
    addInput(translation, name, fn.info.arguments[name]);
    assigner.reserve(fn.info.arguments[name].register!);
  }
}

export function translateArguments(translation: Translation): void {
  const { definition, build, target } = translation;
  const { convention, symbol, type } = definition;
  if (type.isVariadic) throw new NotModelled('a variable number of arguments');
  const family = familyOf(convention);
  const header = symbol.span;
  const inputs = new Inputs(translation);
  const assigner = new Assigner(family, 'arguments', target);
  const lanes = convention === 'amdgpu_gfx_whole_wave' ? definition.arguments[0] : undefined;
  const values = definition.arguments.filter((value) => value !== lanes && leavesOf(value.type).length > 0);
  const firstEmpty = definition.arguments.findIndex((value) => leavesOf(value.type).length === 0);
  const isMarked = (value: IrArgument): boolean =>
    PLACING_ATTRIBUTES.some((key) => definition.attributesOf(value).has(key));
  if (firstEmpty >= 0 && definition.arguments.slice(firstEmpty).some(isMarked)) {
    throw new NotModelled("arguments after an empty one, to which llc gives each other's attributes");
  }
  const pixels = pixelInputs(translation, values);
  const returnsInMemory =
    family !== 'shader' && !placeResult(family, type.result, symbol.signature.resultAttributes, target);
  const placements = new Map<IrArgument | undefined, Placement[]>();

  const leading = ['implicitBufferPtr', ...(target.os === 'amdpal' ? [] : ['flatScratchInit'])].filter((name) =>
    inputs.needed.has(name),
  );

  const whyInputs = (): string => 'The header records which registers are filled before the first instruction.';
  translation.step('translate.inputs', header, whyInputs, () => {
    if (returnsInMemory) translation.resultAddress = build.register(STACK_POINTER_TYPE);
    reserveInputs(translation, inputs, assigner);
    leading.forEach((_, index) => assigner.reserve(tuple('sgpr', 2 * index, 2)));
    if (pixels.forcesFirst) assigner.reserve(tuple('vgpr', 0, 2));
    if (returnsInMemory)
      placements.set(undefined, assigner.place(passedAs(pointerType(AddressSpace.private), NO_ATTRIBUTES)));
    for (const value of values) {
      if (!pixels.unused.includes(value))
        placements.set(value, assigner.place(passedAs(value.type, definition.attributesOf(value))));
    }
    const all = [...placements.values()].flat();
    alignFrame(translation, stackAlignmentOf(all));
    markLiveIn(translation, registersIn(all));
    translation.nextFixedObject = stackSlotsIn(all) + tailCallSlots(translation, assigner.stackSize) - 1;
    const dispatched = {
      numWaveDispatchSGPRs: assigner.firstFree('sgpr'),
      numWaveDispatchVGPRs: assigner.firstFree('vgpr'),
    };
    const { allocated: psInputAddr, enabled: psInputEnable } = pixels;
    build.outline.editInfo(
      {},
      {
        bytesInStackArgArea: assigner.stackSize,
        ...(family === 'shader' && { ...dispatched, psInputAddr, psInputEnable }),
      },
    );
  });

  for (const [value, places] of placements) {
    const registers = value ? translation.registersOf(value) : [translation.resultAddress!];
    const why = (): string =>
      value
        ? whyThere(translation, value, places)
        : `A ${type.result.text} does not fit the registers for results, so the caller passes an address for it, ${describePlaces(places)}.`;
    translation.step(value ? 'translate.argument' : 'translate.argument.result', value?.span ?? header, why, () =>
      places.forEach((placement, index) => receive(translation, registers[index], placement)),
    );
  }
  if (lanes) {
    const why = (): string => `The function turns on every lane, and ${lanes} says which were active in its caller.`;
    const setUp = (): unknown => build.value('G_AMDGPU_WHOLE_WAVE_FUNC_SETUP', translation.registerOf(lanes));
    translation.step('translate.argument.active-lanes', lanes.span, why, setUp);
  }
  for (const value of pixels.unused) {
    const why = (): string =>
      `Nothing reads ${value}, so this pixel shader input is switched off and takes no register.`;
    translation.step('translate.argument.unused', value.span, why, () =>
      translation.registersOf(value).map((each) => build.undefined(each)),
    );
  }

  const isMerged = target.generation >= 9 && (convention === 'amdgpu_hs' || convention === 'amdgpu_gs');
  // llc makes the leading inputs' registers first. Stored links name the arguments' registers, which would then shift.
  translation.step('translate.inputs', header, whyInputs, () => {
    for (const name of leading) inputs.addNext(name, 2);
    if (!inputs.needed.has('privateSegmentWaveByteOffset')) return;
    const register = tuple('sgpr', isMerged ? MERGED_SHADER_SCRATCH_SGPR : assigner.firstFree('sgpr'));
    addInput(translation, 'privateSegmentWaveByteOffset', { register });
  });
}
