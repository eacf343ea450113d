// The state of one reading: the module so far, and the names that are used but not yet defined.
import type { AttributeGroup } from '../../../ir/attributes.ts';
import { IrGlobal } from '../../../ir/global.ts';
import type { IrInstruction } from '../../../ir/instruction.ts';
import { MetadataNode } from '../../../ir/metadata.ts';
import { IrModule } from '../../../ir/module.ts';
import { spellName, unescapeText } from '../../../ir/spelling.ts';
import type { Named } from '../../../ir/spelling.ts';
import { namedStruct } from '../../../ir/types.ts';
import type { IrType, PointerType, StructType } from '../../../ir/types.ts';
import type { Span } from '../../../mir/instruction.ts';
import { ReadError, quote } from '../../diagnostics.ts';
import type { Diagnostic } from '../../diagnostics.ts';
import { LIMITS, pastLimit } from '../../limits.ts';
import { Lexer } from '../lexer.ts';
import type { Scope } from './scope.ts';

/** Ends the reading. */
export class GivingUp extends Error {}

/** `written` has no sigil. */
export function nameIn(written: string): Named {
  if (written[0] === '"') return { name: unescapeText(written.slice(1, -1)), isNumbered: false };
  const isNumbered = /^\d+$/.test(written);
  return { name: isNumbered ? written.replace(/^0+(?=\d)/, '') : written, isNumbered };
}

export class Reading {
  readonly lexer: Lexer;
  readonly module = new IrModule();
  readonly diagnostics: Diagnostic[] = [];
  /** By spelling, where each type, global, attribute group and metadata node that still lacks a definition was met. */
  readonly missing = new Map<string, Span>();
  readonly globals = new Map<string, IrGlobal>();
  readonly types = new Map<string, IrType>();
  readonly structSpans = new Map<StructType, Span>();
  /** Accesses with no alignment. It follows from their type, which can be measured only once all types are read. */
  readonly unaligned: IrInstruction[] = [];
  /** Of the function that is being read. */
  scope: Scope | undefined = undefined;
  functionName: string | undefined = undefined;
  errorCount = 0;
  private readonly room = { instructions: LIMITS.instructions, blocks: LIMITS.blocks, functions: LIMITS.functions };
  private readonly nodes = new Map<number, MetadataNode>();
  private readonly groups = new Map<number, AttributeGroup>();
  private readonly warnings = new Set<string>();

  constructor(text: string) {
    this.lexer = new Lexer(text);
  }

  /** Records a `ReadError`, and throws anything else on. */
  report(error: unknown, functionName = this.functionName): void {
    if (!(error instanceof ReadError)) throw error;
    this.diagnostics.push({ ...error.diagnostic, functionName });
    if (++this.errorCount >= LIMITS.errors) throw new GivingUp();
  }

  /** Each message is given once. */
  warn(message: string, span: Span): void {
    if (this.warnings.has(message) || this.warnings.size >= LIMITS.errors) return;
    this.warnings.add(message);
    this.diagnostics.push({ severity: 'warning', message, span, functionName: this.functionName });
  }

  count(what: keyof Reading['room']): void {
    if (this.room[what]-- > 0) return;
    this.report(new ReadError(pastLimit(`many ${what}`, LIMITS[what]), this.lexer.span));
    throw new GivingUp();
  }

  /** Takes a token with a sigil. */
  takeName(): Named {
    return nameIn(this.lexer.advance().slice(1));
  }

  takeString(what: string): string {
    return unescapeText(this.lexer.expectKind('string', what).slice(1, -1));
  }

  /** Takes `%name`. */
  takeNamedType(): IrType {
    const spelling = `%${spellName(this.takeName())}`;
    return this.mention(this.types, spelling, spelling, () => namedStruct(spelling));
  }

  /** Takes `@name`. */
  takeGlobal(type: PointerType): IrGlobal {
    const named = this.takeName();
    const spelling = `@${spellName(named)}`;
    const make = (): IrGlobal => new IrGlobal(named.name, type, named.isNumbered).with({ isDeclared: false });
    return this.mention(this.globals, spelling, spelling, make);
  }

  /** Takes `!7`. */
  takeNode(): MetadataNode {
    const number = this.takeNumber('the number of a metadata node');
    this.module.nextMetadataNumber = Math.max(this.module.nextMetadataNumber, number + 1);
    const make = (): MetadataNode => Object.assign(new MetadataNode(), { number, isDefined: false });
    return this.mention(this.nodes, number, `!${number}`, make);
  }

  /** Takes `#7`. */
  takeGroup(): AttributeGroup {
    const number = this.takeNumber('the number of an attribute group');
    return this.mention(this.groups, number, `#${number}`, () => ({ number, attributes: new Map() }));
  }

  /** For a name that has been mentioned, if only by its own definition. */
  define(spelling: string, span: Span): void {
    if (!this.missing.delete(spelling)) throw new ReadError(`${quote(spelling)} is defined twice`, span);
  }

  private takeNumber(what: string): number {
    const { lexer } = this;
    if (!/^.\d+$/.test(lexer.text)) throw lexer.unexpected(what);
    const number = Number(lexer.text.slice(1));
    if (number > LIMITS.number) throw new ReadError(pastLimit(`high for ${what}`, LIMITS.number), lexer.span);
    lexer.advance();
    return number;
  }

  private mention<Key, Thing>(table: Map<Key, Thing>, key: Key, spelling: string, make: () => Thing): Thing {
    let thing = table.get(key);
    if (thing) return thing;
    table.set(key, (thing = make()));
    this.missing.set(spelling, this.lexer.previousSpan);
    return thing;
  }
}
