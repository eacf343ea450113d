// What MIR needs to know of its embedded LLVM IR: names, attributes and address spaces. It checks nothing.
import type { IrFunction, IrValue } from '../mir/function-info.ts';

export interface IrDefinition extends IrFunction {
  /** Has the globals that the function's IR mentions. The reader of MIR adds those that its body mentions. */
  readonly values: Map<string, IrValue>;
  readonly blockNames: ReadonlySet<string>;
}

export interface IrModule {
  /** By their spelling, with the `@`. */
  readonly globals: ReadonlyMap<string, IrValue>;
  readonly metadata: ReadonlyMap<string, string>;
  readonly functionNames: readonly string[];
  describe(functionName: string): IrDefinition | undefined;
}

const NAME = String.raw`(?:[-\w$.]+|"[^"\n]*")`;
const ENTITY = new RegExp(
  String.raw`^[ \t]*(?:(?:define|declare)\b|attributes[ \t]+(#\d+)[ \t]*=|([@!]${NAME})[ \t]*=)`,
  'gm',
);
const GLOBAL_NAME = new RegExp(`@${NAME}`, 'g');
const LAST_LOCAL_NAME = new RegExp(String.raw`\s%(${NAME})$`);
const RESULT_OR_LABEL = new RegExp(String.raw`%(${NAME})[ \t]*=[ \t]*(.*)|(?<![^\s{])(${NAME}):`, 'g');
const ATTRIBUTE = /"([^"]*)"(?:\s*=\s*"([^"]*)")?|(!\S+\s+!\S+)|(#?\w+)(?:\(([^()]*)\))?/g;
const CONVENTION = /\b(?:amdgpu_\w+|spir_kernel|spir_func|fastcc|coldcc|cc ?\d+)\b/;
const NUMBERED_CONVENTIONS: Readonly<Record<string, string>> = {
  0: 'ccc',
  8: 'fastcc',
  9: 'coldcc',
  87: 'amdgpu_vs',
  88: 'amdgpu_gs',
  89: 'amdgpu_ps',
  90: 'amdgpu_cs',
  91: 'amdgpu_kernel',
  93: 'amdgpu_hs',
  95: 'amdgpu_ls',
  96: 'amdgpu_es',
  100: 'amdgpu_gfx',
};

export function readIrModule(source: string): IrModule {
  const text = source.replace(/"[^"\n]*"|;.*/g, (found) => (found[0] === ';' ? '' : found));
  const globals = new Map<string, IrValue>();
  const metadata = new Map<string, string>();
  const groups = new Map<string, string>();
  const functions = new Map<string, string>();

  const entities = [...text.matchAll(ENTITY)];
  entities.forEach((entity, index) => {
    const [lead, group, name] = entity;
    const rest = text.slice(entity.index + lead.length, entities[index + 1]?.index).trim();
    if (group) groups.set(group, rest);
    else if (name?.[0] === '!') metadata.set(name, rest);
    else if (name)
      globals.set(plain(name), globalValue(addressSpaceIn(rest.split(/\b(?:global|constant)\b/)[0]), rest));
    else {
      const symbol = rest.match(GLOBAL_NAME)?.[0];
      if (!symbol) return;
      globals.set(plain(symbol), globalValue(0, rest.slice(0, rest.indexOf('@'))));
      functions.set(symbol.slice(1).replaceAll('"', ''), rest);
    }
  });

  const describe = (functionName: string): IrDefinition | undefined => {
    const definition = functions.get(functionName);
    return definition === undefined ? undefined : { ...describeFunction(definition, groups, globals), metadata };
  };
  return { globals, metadata, functionNames: [...functions.keys()], describe };
}

function describeFunction(
  text: string,
  groups: ReadonlyMap<string, string>,
  globals: ReadonlyMap<string, IrValue>,
): Omit<IrDefinition, 'metadata'> {
  const nameStart = text.indexOf('@');
  const { items: parameters, end } = splitList(text, text.indexOf('(', nameStart) + 1);
  const [tail] = /^(?:"[^"]*"|[^{"])*/.exec(text.slice(end, end + LONGEST_ATTRIBUTE_LIST))!;
  const body = text.slice(end + tail.length);

  const values = new Map<string, IrValue>();
  const blockNames = new Set<string>();
  let unnamed = 0;
  for (const parameter of parameters.map((item) => item.trim()).filter(Boolean)) {
    const name = LAST_LOCAL_NAME.exec(parameter)?.[1] ?? String(unnamed);
    if (/^\d+$/.test(name)) unnamed = Number(name) + 1;
    const isInRegister = /\sinreg\b/.test(parameter);
    const argument = { ...value('argument', firstPointerIn(parameter)), isInRegister, declaration: parameter };
    values.set(`%ir.${plain(name)}`, argument);
  }
  for (const [, name, instruction, label] of body.matchAll(RESULT_OR_LABEL)) {
    if (label) blockNames.add(plain(label));
    else {
      const isMarkedUniform = instruction.includes('!amdgpu.uniform');
      values.set(`%ir.${plain(name)}`, { ...value('instruction', resultAddressSpace(instruction)), isMarkedUniform });
    }
  }
  for (const symbol of (body.match(GLOBAL_NAME) ?? []).map(plain)) {
    if (globals.has(symbol)) values.set(symbol, globals.get(symbol)!);
  }

  const convention = CONVENTION.exec(text.slice(0, nameStart))?.[0] ?? 'ccc';
  const callingConvention = NUMBERED_CONVENTIONS[convention.replace(/^cc ?/, '')] ?? convention;
  return { callingConvention, attributes: readAttributes(tail, groups), values, blockNames };
}

const LONGEST_ATTRIBUTE_LIST = 20_000;

function readAttributes(text: string, groups: ReadonlyMap<string, string>): Map<string, string> {
  const attributes = new Map<string, string>();
  const expanded = text.replace(/#\d+/g, (group) => groups.get(group)?.slice(0, LONGEST_ATTRIBUTE_LIST) ?? '');
  for (const [, key, setting, attachment, keyword, argument] of expanded.matchAll(ATTRIBUTE)) {
    if (attachment) attributes.set(...(attachment.split(/\s+/) as [string, string]));
    else attributes.set(key ?? keyword, setting ?? argument ?? '');
  }
  return attributes;
}

/** The comma-separated items from `start` up to the bracket that closes the list, or to the end. */
function splitList(text: string, start: number): { items: string[]; end: number } {
  const items: string[] = [];
  let depth = 0;
  let isQuoted = false;
  let end = start;
  for (; end < text.length; end++) {
    const character = text[end];
    if (character === '"') isQuoted = !isQuoted;
    else if (isQuoted) continue;
    else if ('([{<'.includes(character)) depth++;
    else if (')]}>'.includes(character) && --depth < 0) break;
    else if (character === ',' && depth === 0) {
      items.push(text.slice(start, end));
      start = end + 1;
    }
  }
  return { items: [...items, text.slice(start, end)], end: end + 1 };
}

function resultAddressSpace(instruction: string): number | undefined {
  if (instruction.startsWith('alloca')) return addressSpaceIn(splitList(instruction, 0).items.slice(1).join());
  if (/^(?:addrspacecast|inttoptr|bitcast)\b/.test(instruction)) {
    return firstPointerIn(instruction.slice(instruction.lastIndexOf(' to ')));
  }
  const isSecond = /^(?:getelementptr|select|atomicrmw)\b/.test(instruction);
  return firstPointerIn(splitList(instruction, 0).items[isSecond ? 1 : 0] ?? '');
}

/** The address space of the first pointer type in `text`, opaque (`ptr addrspace(1)`) or typed (`i8 addrspace(1)*`). */
export function firstPointerIn(text: string): number | undefined {
  const found = /\bptr\b(?: +addrspace\((\d+)\))?|addrspace\((\d+)\) ?\*|\*/.exec(text);
  return found ? Number(found[1] ?? found[2] ?? 0) : undefined;
}

function addressSpaceIn(text: string): number {
  return Number(/addrspace\((\d+)\)/.exec(text)?.[1] ?? 0);
}

/** Drops quotes that a name does not need. */
function plain(name: string): string {
  return name.replace(/"([a-z_.-][\w.-]*)"/i, '$1');
}

function value(kind: IrValue['kind'], addressSpace: number | undefined): IrValue {
  return { kind, addressSpace, isInRegister: false, isMarkedUniform: false };
}

function globalValue(addressSpace: number, declaration: string): IrValue {
  return { ...value('global', addressSpace), declaration };
}
