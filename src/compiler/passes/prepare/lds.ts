// Gives each variable in LDS an address. Those that callable functions use have the same one under every kernel.
import { calledFunction, intrinsicOf } from '../../analysis/ir-calls.ts';
import { stringKey } from '../../ir/attributes.ts';
import { aggregateOf, integerConstant, isUndefined, partsOf, poisonOf, splatOf } from '../../ir/constants.ts';
import type { Constant } from '../../ir/constants.ts';
import type { IrDefinition } from '../../ir/definition.ts';
import { expressionOf } from '../../ir/expressions.ts';
import { IrGlobal } from '../../ir/global.ts';
import { abiAlignment, allocationSize } from '../../ir/layout.ts';
import { attached, MetadataNode } from '../../ir/metadata.ts';
import type { IrModule } from '../../ir/module.ts';
import { arrayType, I32, I8, pointerType } from '../../ir/types.ts';
import { isConstant } from '../../ir/values.ts';
import type { IrValue } from '../../ir/values.ts';
import { powerOfTwoAtLeast, roundUp } from '../../mir/rounding.ts';
import { AddressSpace } from '../../mir/types.ts';
import { NotModelled } from '../../rewrite/failures.ts';
import type { Editor } from './rules.ts';
import { isKernel, isShader } from '../../ir/conventions.ts';

/** llc lets a callable function use the variable of this name, and no other. */
const SHARED_NAME = 'llvm.amdgcn.module.lds';
const WIDEST_ACCESS = 16;

/** Variables packed into one, which starts at a fixed address. */
interface Area {
  readonly symbol: IrGlobal;
  readonly start: number;
  readonly end: number;
  readonly offsets: ReadonlyMap<IrGlobal, number>;
}

/** LDS cannot be initialised, so llc places only what has no initial value. */
function needsPlace({ role, type, initializer, isConstant: isFixed, metadata }: IrGlobal): boolean {
  const isBlank = !initializer || isUndefined(initializer);
  const isLds = role === 'variable' && type.addressSpace === AddressSpace.local;
  return isLds && isBlank && !isFixed && !attached(metadata, 'absolute_symbol');
}

/** Its size is given at launch, and it starts where the others end. */
function isDynamic({ valueType }: IrGlobal): boolean {
  return allocationSize(valueType) === 0;
}

function variablesIn(values: readonly IrValue[]): IrGlobal[] {
  return values.flatMap((value) =>
    value.kind === 'global' ? (needsPlace(value) ? [value] : []) : variablesIn(partsOf(value)),
  );
}

function variablesOf({ instructions }: IrDefinition): IrGlobal[] {
  return [...new Set(instructions.flatMap((each) => (each.isDebug ? [] : variablesIn(each.operands))))];
}

function alignmentOf({ alignment, valueType }: IrGlobal): number {
  const useful = Math.min(WIDEST_ACCESS, powerOfTwoAtLeast(allocationSize(valueType)));
  return Math.max(alignment ?? abiAlignment(valueType), useful);
}

/** The most aligned come first, and a smaller one fills a gap where it fits. */
function pack(name: string, variables: readonly IrGlobal[], after: number): Area {
  const sorted = variables.toSorted((a, b) => alignmentOf(b) - alignmentOf(a));
  const alignment = sorted.length > 0 ? alignmentOf(sorted[0]) : 1;
  const gaps = [{ from: 0, to: Infinity }];
  const offsets = new Map<IrGlobal, number>();
  for (const variable of sorted) {
    const [size, step] = [allocationSize(variable.valueType), alignmentOf(variable)];
    const index = gaps.findIndex(({ from, to }) => roundUp(from, step) + size <= to);
    const { from, to } = gaps[index];
    const offset = roundUp(from, step);
    offsets.set(variable, offset);
    const rest = [
      { from, to: offset },
      { from: offset + size, to },
    ];
    gaps.splice(index, 1, ...rest.filter((gap) => gap.from < gap.to));
  }
  const [start, size] = [roundUp(after, alignment), gaps.at(-1)!.from];
  const valueType = arrayType(size, I8);
  const range = [start, start + 1].map((end) => ({ kind: 'constant' as const, value: integerConstant(I32, end) }));
  const symbol = new IrGlobal(name, pointerType(AddressSpace.local)).with({
    valueType,
    linkage: 'internal',
    initializer: poisonOf(valueType),
    alignment,
    metadata: [['absolute_symbol', new MetadataNode(range)]],
  });
  return { symbol, start, end: start + size, offsets };
}

/** What is the same for all the functions of a module. */
interface Sharing {
  readonly area: Area;
  /** The functions that use the area, or may call one that does. */
  readonly users: ReadonlySet<string>;
}

const sharings = new WeakMap<IrModule, Sharing>();

function sharingOf(module: IrModule): Sharing {
  if (sharings.has(module)) return sharings.get(module)!;
  const variables = new Set<IrGlobal>();
  const users = new Set<string>();
  const callers = new Map<string | undefined, string[]>();
  for (const definition of module.definitions) {
    for (const variable of isKernel(definition) || isShader(definition) ? [] : variablesOf(definition)) {
      if (!isDynamic(variable)) variables.add(variable);
      users.add(definition.name);
    }
    for (const call of definition.instructions) {
      if (!call.callee || call.callee.kind === 'assembly' || intrinsicOf(call)) continue;
      const callee = calledFunction(call);
      const name = callee?.hasBody ? callee.name : undefined;
      if (!callers.get(name)?.push(definition.name)) callers.set(name, [definition.name]);
    }
  }
  if (users.size > 0) for (const caller of callers.get(undefined) ?? []) users.add(caller);
  for (const user of users) for (const caller of callers.get(user) ?? []) users.add(caller);
  sharings.set(module, { area: pack(SHARED_NAME, [...variables], 0), users });
  return sharings.get(module)!;
}

export function layOutLds(editor: Editor): void {
  const { definition } = editor;
  const { module, symbol } = definition;
  const used = variablesOf(definition);
  const { area: shared, users } = sharingOf(module);
  const areas = users.has(definition.name) ? [shared] : [];
  if (used.length + areas.length === 0) return;
  if (isShader(definition)) {
    // The legalizer places a shader's own variables, from address 0 on.
    if (areas.length > 0) throw new NotModelled('a shader that calls a function which uses LDS');
    return;
  }
  if (used.some(({ valueType }) => valueType.text.includes('amdgcn.named.barrier')))
    throw new NotModelled('named barriers');
  if (module.globals.has(`@${SHARED_NAME}`)) throw new NotModelled('LDS of which only a part has been laid out');
  if (!isKernel(definition) && used.some(isDynamic)) throw new NotModelled('LDS of dynamic size outside a kernel');

  if (isKernel(definition)) {
    const own = used.filter((variable) => !isDynamic(variable) && !areas[0]?.offsets.has(variable));
    if (own.length > 0) areas.push(pack(`llvm.amdgcn.kernel.${definition.name}.lds`, own, areas[0]?.end ?? 0));
    const size = areas.at(-1)?.end;
    const why = (): string =>
      `The variables in LDS that this kernel can reach take ${size} bytes, which each work-group must be given.`;
    const attributes = definition.attributes.with({ [stringKey('amdgpu-lds-size')]: `${size}` });
    const state = (): void => editor.setSymbol(symbol.with({ signature: { ...symbol.signature, attributes } }));
    if (size) editor.step('prepare.lds-size', undefined, why, state);
  }
  rewriteUses(editor, areas);
}

function rewriteUses(editor: Editor, areas: readonly Area[]): void {
  const areaOf = (variable: IrGlobal): Area | undefined => areas.find(({ offsets }) => offsets.has(variable));
  const placed = (constant: Constant): Constant => {
    if (constant.kind === 'expression') return expressionOf({ ...constant, operands: constant.operands.map(placed) });
    if (constant.kind === 'aggregate') return aggregateOf(constant.type, constant.members.map(placed));
    if (constant.kind === 'splat') return splatOf(constant.type, placed(constant.element));
    const area = constant.kind === 'global' && areaOf(constant);
    if (!area) return constant;
    const operands = [area.symbol, integerConstant(I32, area.offsets.get(constant)!)];
    const details = { elementType: I8 };
    return expressionOf({ opcode: 'getelementptr', type: constant.type, operands, flags: ['inbounds'], details });
  };
  for (const user of editor.definition.instructions) {
    const variable = variablesIn(user.operands).find(areaOf);
    if (!variable) continue;
    const { start, offsets, symbol } = areaOf(variable)!;
    const why = (): string =>
      `No linker places what is in LDS, so the compiler does. ${variable} is at address ` +
      `${start + offsets.get(variable)!}, as part of ${symbol}.`;
    const operands = user.operands.map((operand) => (isConstant(operand) ? placed(operand) : operand));
    editor.step('prepare.lds-address', user, why, () => editor.edit(user, operands));
  }
}
