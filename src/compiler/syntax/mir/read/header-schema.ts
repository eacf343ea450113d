// The keys of a function's YAML document. Every scalar arrives as a string, as it does in llc.
import * as v from 'valibot';
import { STACK_OBJECT_KINDS } from '../../../mir/frame.ts';

const TRUE = ['true', 'True', 'TRUE', 'yes', 'Yes', 'YES', 'y', 'Y', 'on', 'On', 'ON'];
const FALSE = ['false', 'False', 'FALSE', 'no', 'No', 'NO', 'n', 'N', 'off', 'Off', 'OFF'];

const text = v.string('a single value');
const flag = v.pipe(
  v.picklist([...TRUE, ...FALSE], 'true or false'),
  v.transform((word) => TRUE.includes(word)),
);
const count = v.pipe(text, v.regex(/^(?:\d{1,20}|0x[\da-f]{1,16})$/i, 'a whole number'), v.transform(Number));
const integer = v.pipe(text, v.regex(/^(?:-?\d{1,20}|0x[\da-f]{1,16})$/i, 'a whole number'), v.transform(Number));
const alignment = v.pipe(
  count,
  v.check((bytes) => bytes === 0 || Number.isInteger(Math.log2(bytes)), 'a power of two'),
);

/** A key with nothing after it is an empty collection. */
function orEmpty(empty: object): v.GenericSchema<unknown> {
  return v.pipe(
    v.unknown(),
    v.transform((input) => input || empty),
  );
}

function mapping<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.pipe(orEmpty({}), v.strictObject(entries, 'keys and values'));
}

function list<Item extends v.GenericSchema>(item: Item) {
  return v.optional(v.pipe(orEmpty([]), v.array(item, 'a list')), []);
}

function each<const Key extends string, Schema extends v.GenericSchema>(keys: readonly Key[], schema: Schema) {
  const optional = v.optional(schema);
  return Object.fromEntries(keys.map((key) => [key, optional])) as Record<Key, typeof optional>;
}

/** Keys that are only carried over to the output. */
function carried(keys: string): Record<never, never> {
  return each(keys.split(/\s+/), v.unknown());
}

const stackObject = mapping({
  id: count,
  name: v.optional(text),
  type: v.optional(v.picklist(STACK_OBJECT_KINDS, STACK_OBJECT_KINDS.join(' or '))),
  offset: v.optional(integer),
  size: v.optional(count),
  alignment: v.optional(alignment),
  ...carried(`stack-id isImmutable isAliased callee-saved-register callee-saved-restored local-offset
    debug-info-variable debug-info-expression debug-info-location`),
});

const frameInfo = mapping({
  stackSize: v.optional(count),
  ...each(['hasCalls', 'isReturnAddressTaken'], flag),
  ...carried(`isFrameAddressTaken hasStackMap hasPatchPoint offsetAdjustment maxAlignment adjustsStack stackProtector
    functionContext maxCallFrameSize cvBytesOfCalleeSavedRegisters hasOpaqueSPAdjustment hasVAStart
    hasMustTailInVarArgFunc hasTailCall isCalleeSavedInfoValid localFrameSize savePoint restorePoint`),
});

const ARGUMENT_NAMES = `privateSegmentBuffer dispatchPtr queuePtr kernargSegmentPtr dispatchID flatScratchInit
  privateSegmentSize firstKernArgPreloadReg workGroupIDX workGroupIDY workGroupIDZ workGroupInfo LDSKernelId
  privateSegmentWaveByteOffset implicitArgPtr implicitBufferPtr workItemIDX workItemIDY workItemIDZ`.split(/\s+/);

export const MODE_KEYS = {
  ieee: 'ieee',
  'dx10-clamp': 'dx10Clamp',
  'fp32-input-denormals': 'fp32InputDenormals',
  'fp32-output-denormals': 'fp32OutputDenormals',
  'fp64-fp16-input-denormals': 'fp64Fp16InputDenormals',
  'fp64-fp16-output-denormals': 'fp64Fp16OutputDenormals',
} as const;

export const INFO_REGISTERS = ['scratchRSrcReg', 'frameOffsetReg', 'stackPtrOffsetReg', 'vgprForAGPRCopy'] as const;
export const INFO_NUMBERS = ['explicitKernArgSize', 'ldsSize', 'highBitsOf32BitAddress'] as const;

const machineFunctionInfo = mapping({
  isEntryFunction: v.optional(flag),
  ...each(INFO_REGISTERS, text),
  ...each(INFO_NUMBERS, count),
  mode: v.optional(mapping(each(Object.keys(MODE_KEYS), flag))),
  argumentInfo: v.optional(
    mapping(each(ARGUMENT_NAMES, mapping({ reg: v.optional(text), ...each(['offset', 'mask'], count) }))),
  ),
  ...carried(`maxKernArgAlign gdsSize dynLDSAlign isChainFunction noSignedZerosFPMath memoryBound waveLimiter
    hasSpilledSGPRs hasSpilledVGPRs numWaveDispatchSGPRs numWaveDispatchVGPRs bytesInStackArgArea returnsVoid
    psInputAddr psInputEnable maxMemoryClusterDWords occupancy spillPhysVGPRs wwmReservedRegs scavengeFI
    sgprForEXECCopy longBranchReservedReg hasInitWholeWave dynamicVGPRBlockSize scratchReservedForDynamicVGPRs
    numKernargPreloadSGPRs isWholeWaveFunction`),
});

export const STATED_PROPERTIES = [
  'legalized',
  'regBankSelected',
  'selected',
  'failedISel',
  'tracksRegLiveness',
] as const;
/** llc works these out from the body, unless the header turns them off. */
export const COMPUTED_PROPERTIES = ['noPhis', 'isSSA', 'noVRegs'] as const;

export const HEADER_SCHEMA = mapping({
  name: text,
  ...each([...STATED_PROPERTIES, ...COMPUTED_PROPERTIES, 'failsVerification'], flag),
  alignment: v.optional(alignment),
  registers: list(mapping({ id: count, class: text, 'preferred-register': v.optional(text), flags: list(text) })),
  liveins: list(mapping({ reg: text, 'virtual-reg': v.optional(text) })),
  frameInfo: v.optional(frameInfo),
  stack: list(stackObject),
  fixedStack: list(stackObject),
  machineFunctionInfo: v.optional(machineFunctionInfo),
  body: v.optional(v.literal('', "'|', with the instructions on the lines below")),
  ...carried(`exposesReturnsTwice hasWinCFI hasFakeUses callsEHReturn callsUnwindInit hasEHContTarget hasEHScopes
    hasEHFunclets isOutlined debugInstrRef tracksDebugUserValues calleeSavedRegisters entry_values
    callSites debugValueSubstitutions constants jumpTable machineMetadataNodes calledGlobals`),
});

export type HeaderFields = v.InferOutput<typeof HEADER_SCHEMA>;

/** Whether the key belongs somewhere in a header, in which case one that is elsewhere has lost its indentation. */
export function isHeaderKey(key: string): boolean {
  const info = 'machineFunctionInfo';
  const paths = [
    [],
    ['registers', 0],
    ['liveins', 0],
    ['frameInfo'],
    ['stack', 0],
    [info],
    [info, 'mode'],
    [info, 'argumentInfo'],
  ];
  return paths.some((path) => keysAt(path).includes(key));
}

/** The keys that the mapping at `path` may have. */
export function keysAt(path: readonly unknown[]): string[] {
  let schema: unknown = HEADER_SCHEMA;
  const inner = (outer: unknown): { entries?: Record<string, unknown>; item?: unknown } => {
    const { wrapped, pipe } = outer as { wrapped?: unknown; pipe?: object[] };
    return wrapped ? inner(wrapped) : pipe!.at(-1)!;
  };
  for (const step of path) schema = inner(schema).item ?? inner(schema).entries![String(step)];
  return Object.keys(inner(schema).entries!);
}
