import { Document, visit } from 'yaml';
import type { Frame } from '../../../mir/frame.ts';
import type { MachineInfo } from '../../../mir/function-info.ts';
import type { MachineFunction } from '../../../mir/function.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { defaultMachineInfo } from '../machine-info.ts';
import {
  COMPUTED_PROPERTIES,
  INFO_NUMBERS,
  INFO_REGISTERS,
  MODE_KEYS,
  STATED_PROPERTIES,
} from '../read/header-schema.ts';

type Mapping = Record<string, unknown>;

/** Everything in a function's document but its body. What llc would assume anyway is left out. */
export function printHeader(fn: MachineFunction, target: Subtarget): string {
  const { properties } = fn;
  const line = (key: string, value: unknown): string => `${`${key}:`.padEnd(16)} ${value}\n`;
  let text = line('name', nameText(fn.name));
  for (const key of STATED_PROPERTIES) text += line(key, properties[key]);
  for (const key of COMPUTED_PROPERTIES) if (!properties[key]) text += line(key, false);

  const rest = withoutEmpty({
    registers: listedRegisters(fn),
    liveins: fn.liveIns.map(({ register, virtual }) => ({ reg: register.name, 'virtual-reg': virtual?.name })),
    ...fn.header,
    frameInfo: frameEntries(fn.frame),
    fixedStack: stackEntries(fn.frame, true),
    stack: stackEntries(fn.frame, false),
    machineFunctionInfo: infoEntries(fn, target),
  });
  return rest ? text + toYaml(rest) : text;
}

function nameText(name: string): string {
  if (/^[a-z_][\w.$-]*$/i.test(name)) return name;
  return /\p{Cc}/u.test(name) ? JSON.stringify(name) : `'${name.replaceAll("'", "''")}'`;
}

/** Only the registers of which the body does not say everything. */
function listedRegisters(fn: MachineFunction): Mapping[] {
  const listed = new Set(fn.liveIns.flatMap(({ virtual }) => virtual ?? []));
  for (const [id, hints] of fn.hints) {
    listed.add(fn.registers[id]);
    const preferred = fn.registers[Number(/^%(\d+)$/.exec(hints.preferred)?.[1])];
    if (preferred) listed.add(preferred);
  }
  // Of a register's definitions, only one to the left of `=` shows its class.
  for (const { operands, defCount } of fn.mayHave('trailingDef') ? fn.instructions : []) {
    for (let index = defCount; index < operands.length; index++) {
      const operand = operands[index];
      if (operand.kind === 'register' && operand.isDef && operand.register.isVirtual) listed.add(operand.register);
    }
  }
  return [...listed]
    .filter(({ label }) => !label)
    .sort((a, b) => a.id - b.id)
    .map(({ id, registerClass, bank }) => ({
      id,
      class: registerClass?.name ?? bank ?? '_',
      ...withoutEmpty({ 'preferred-register': fn.hints.get(id)?.preferred, flags: fn.hints.get(id)?.flags }),
    }));
}

function frameEntries({ stackSize, hasCalls, isReturnAddressTaken, carried }: Frame): Mapping | undefined {
  const stated = Object.entries({ isReturnAddressTaken, stackSize, hasCalls }).filter(([, value]) => value);
  return withoutEmpty({ ...Object.fromEntries(stated), ...carried });
}

function stackEntries({ objects }: Frame, isFixed: boolean): Mapping[] {
  return objects
    .filter((object) => object.isFixed === isFixed)
    .map(({ id, name, kind, offset, size, alignment, carried }) => ({
      id,
      name: name || undefined,
      type: kind === 'default' ? undefined : kind,
      offset: offset || undefined,
      size: kind === 'variable-sized' ? undefined : size,
      alignment: alignment > 1 ? alignment : undefined,
      ...carried,
    }));
}

function infoEntries(fn: MachineFunction, target: Subtarget): Mapping | undefined {
  const assumed = defaultMachineInfo(fn.ir, target);
  if (fn.info === assumed) return undefined;
  const changed = difference(describeInfo(fn.info), describeInfo(assumed));
  const written = (fn.header.machineFunctionInfo || {}) as Mapping;
  const modelled = new Set<string>(['isEntryFunction', 'mode', 'argumentInfo', ...INFO_NUMBERS, ...INFO_REGISTERS]);
  return withoutEmpty({
    ...Object.fromEntries(Object.entries(written).filter(([key]) => !modelled.has(key))),
    ...changed,
  });
}

function describeInfo(info: MachineInfo): Mapping {
  const entries: Mapping = { isEntryFunction: info.isEntryFunction };
  for (const key of INFO_NUMBERS) entries[key] = info[key];
  for (const key of INFO_REGISTERS) entries[key] = info[key]?.name;
  const [mode, argumentInfo]: Mapping[] = [{}, {}];
  for (const [key, field] of Object.entries(MODE_KEYS)) mode[key] = info.mode[field];
  for (const [name, { register, offset, mask }] of Object.entries(info.arguments)) {
    argumentInfo[name] = { reg: register?.name, offset, mask };
  }
  return { ...entries, argumentInfo, mode };
}

/** The entries of `actual` that are not as `assumed` has them. */
function difference(actual: Mapping, assumed: Mapping): Mapping | undefined {
  const changed: Mapping = {};
  for (const [key, value] of Object.entries(actual)) {
    if (key === 'mode' || key === 'argumentInfo') changed[key] = difference(value as Mapping, assumed[key] as Mapping);
    else if (JSON.stringify(value) !== JSON.stringify(assumed[key])) changed[key] = value;
  }
  return withoutEmpty(changed);
}

function withoutEmpty(mapping: Mapping): Mapping | undefined {
  const isEmpty = (value: unknown): boolean =>
    value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
  const entries = Object.entries(mapping).filter(([, value]) => !isEmpty(value));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** In llc's layout: the entries of lists and of `argumentInfo` each go on one line. */
function toYaml(mapping: Mapping): string {
  const asText = (_: unknown, value: unknown): unknown =>
    typeof value === 'object' || value === undefined ? value : String(value);
  const yaml = new Document(mapping, asText, { schema: 'failsafe', aliasDuplicateObjects: false });
  visit(yaml, {
    Map(key, node) {
      if (typeof key === 'number' || node.has('reg') || node.has('offset')) node.flow = true;
    },
    Scalar(key, node) {
      if (key !== 'key' && !/^[\w.-]+$/.test(String(node.value))) node.type = 'QUOTE_SINGLE';
    },
  });
  return yaml.toString({ lineWidth: 0 });
}
