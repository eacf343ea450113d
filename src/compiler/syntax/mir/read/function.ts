import type { IrFunction } from '../../../mir/function-info.ts';
import { MachineFunction } from '../../../mir/function.ts';
import type { RegisterHints } from '../../../mir/function.ts';
import type { Span } from '../../../mir/instruction.ts';
import type { VirtualRegister } from '../../../mir/registers.ts';
import type { Subtarget } from '../../../target/subtarget.ts';
import { ReadError, quote } from '../../diagnostics.ts';
import type { EmbeddedModule } from '../../ir/embedded.ts';
import { LIMITS } from '../../limits.ts';
import { BlockTable } from './blocks.ts';
import { BodyReader } from './body.ts';
import type { Room } from './body.ts';
import type { Note } from './context.ts';
import type { Stretch } from './documents.ts';
import { COMPUTED_PROPERTIES, STATED_PROPERTIES } from './header-schema.ts';
import type { HeaderFields } from './header-schema.ts';
import type { Header, Path } from './header.ts';
import { IrNames } from './ir-names.ts';
import { headerRegister, readMachineInfo } from './machine-info.ts';
import { Scanner } from './scanner.ts';
import { StackTable } from './stack.ts';
import { RegisterTable } from './virtual-registers.ts';

export type TargetOf = (functionName: string, ir?: IrFunction) => Subtarget;

/** What the functions of one text share. */
export interface FileContext {
  readonly text: string;
  readonly module: EmbeddedModule | undefined;
  readonly targetOf: TargetOf;
  readonly room: Room;
  /** How many more unused numbers may be left between registers. Past that, registers are numbered afresh. */
  spareRegisters: number;
  readonly note: Note;
  warn(message: string, span: Span): void;
}

const MODELLED_KEYS = new Set<string>([
  'name',
  'registers',
  'liveins',
  'frameInfo',
  'stack',
  'fixedStack',
  'body',
  ...STATED_PROPERTIES,
  ...COMPUTED_PROPERTIES,
]);

/** Throws a ReadError for a fault in the header, and returns those of the body. */
export function readFunction(
  file: FileContext,
  header: Header,
  body: Stretch | undefined,
): MachineFunction | ReadError[] {
  const { text, warn, note } = file;
  const fields = header.fields(note);
  const fn = new MachineFunction(fields.name);
  fn.span = header.nameSpan;
  let isModuleMissed = false;
  const names = new IrNames(file.module, fn.name, fn.span, (spelling, span) => {
    if (!isModuleMissed)
      warn(`${quote(spelling)} names a part of the LLVM IR, which llc needs but the text lacks`, span);
    isModuleMissed = true;
  });
  const target = file.targetOf(fn.name, names.ir);
  const stack = new StackTable(header, fields);
  const blocks = new BlockTable(fn);
  const registers = new RegisterTable(fn, keptNumbers(file, header, body));
  fn.ir = names.ir;
  fn.info = readMachineInfo(header, fields, fn.ir, target);
  fn.frame = stack.frame;
  fn.header = Object.fromEntries(Object.entries(header.values).filter(([key]) => !MODELLED_KEYS.has(key)));
  fn.unknownKeys = header.unknownKeys;
  declareRegisters(fn, header, fields, registers);

  let hasPhi = false;
  if (body) {
    const scanner = new Scanner(text, body.start, body.line);
    const reader = new BodyReader(
      { scanner, target, fn, registers, blocks, stack, names, note, pending: [], accesses: new Map() },
      file.room,
    );
    const errors = reader.read(body.end);
    ({ hasPhi } = reader);
    if (errors.length > 0) return errors;
  }
  const errors: ReadError[] = [];
  for (const source of [blocks.undefinedErrors(), registers.undeclaredErrors()]) {
    for (const error of source) if (errors.push(error) >= LIMITS.errorsInFunction) return errors;
  }
  if (errors.length > 0) return errors;
  blocks.connect();
  setProperties(fn, header, fields, { hasPhi, hasVirtuals: !registers.isEmpty });
  return fn;
}

/** One more than the highest register number, or 0 if keeping the numbers would leave too many gaps. */
function keptNumbers(file: FileContext, header: Header, body: Stretch | undefined): number {
  const { text } = file;
  let mentions = header.plainRegisters.length;
  let highest = header.plainRegisters.reduce((most, { number }) => Math.max(most, number), -1);
  const source = body ? text.slice(body.start, body.end) : '';
  for (let at = source.indexOf('%'); at >= 0; at = source.indexOf('%', at)) {
    let number = -1;
    for (let digit; (digit = source.charCodeAt(++at) - 48) >= 0 && digit <= 9;)
      number = Math.max(number, 0) * 10 + digit;
    highest = Math.max(highest, number);
    mentions++;
  }
  const gaps = Math.max(highest - mentions, 0);
  if (gaps > file.spareRegisters) return 0;
  file.spareRegisters -= gaps;
  return highest + 1;
}

function declareRegisters(fn: MachineFunction, header: Header, fields: HeaderFields, registers: RegisterTable): void {
  const declare = (number: number, className: string, span: Span): VirtualRegister => {
    if (registers.find(number)) throw new ReadError(`%${number} is listed twice`, span);
    const register = registers.add(number);
    registers.declare(register, className, true, span);
    return register;
  };
  const mention = (name: string, path: Path): VirtualRegister => {
    const [, number, label] = /^%(?:(\d+)|([\w$-]+))$/.exec(name) ?? [];
    if (!number && !label) throw new ReadError("expected a virtual register, such as '%0'", header.spanOf(path));
    const spelling = label ?? Number(number);
    return registers.find(spelling) ?? registers.add(spelling, header.spanOf(path));
  };

  for (const { number, className, span } of header.plainRegisters) declare(number, className, span);
  const listed = fields.registers.map((entry, index) =>
    declare(entry.id, entry.class, header.spanOf(['registers', index, 'class'])),
  );
  const hints = new Map<number, RegisterHints>();
  fields.registers.forEach(({ 'preferred-register': name = '', flags }, index) => {
    const preferred = name.startsWith('%') ? mention(name, ['registers', index, 'preferred-register']).name : name;
    if (preferred || flags.length > 0) hints.set(listed[index].id, { preferred, flags });
  });
  fn.hints = hints;
  fn.liveIns = fields.liveins.map(({ reg, 'virtual-reg': virtual }, index) => ({
    register: headerRegister(header, ['liveins', index, 'reg'], reg),
    virtual: virtual ? mention(virtual, ['liveins', index, 'virtual-reg']) : undefined,
  }));
}

function setProperties(
  fn: MachineFunction,
  header: Header,
  fields: HeaderFields,
  { hasPhi, hasVirtuals }: Record<'hasPhi' | 'hasVirtuals', boolean>,
): void {
  for (const key of STATED_PROPERTIES) fn.properties[key] = fields[key] ?? false;
  const obstacles = {
    noPhis: hasPhi && 'it has a phi',
    isSSA:
      (fn.mayHave('partialDef') || fn.registers.some((register) => register.hasSeveralDefinitions)) &&
      'it defines a virtual register twice, or in parts',
    noVRegs: hasVirtuals && 'it has virtual registers',
  };
  for (const key of COMPUTED_PROPERTIES) {
    if (fields[key] && obstacles[key]) {
      const fix = { title: 'Change to false', span: header.spanOf([key]), text: 'false' };
      throw new ReadError(`the function says '${key}: true', but ${obstacles[key]}`, fix.span, fix);
    }
    fn.properties[key] = fields[key] ?? !obstacles[key];
  }
}
