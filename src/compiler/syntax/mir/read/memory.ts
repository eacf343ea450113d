import { memoryOperand } from '../../../mir/memory.ts';
import type { AtomicOrdering, MemoryBase, MemoryOperand } from '../../../mir/memory.ts';
import { AddressSpace, scalar } from '../../../mir/types.ts';
import { unknownName } from '../../diagnostics.ts';
import { LIMITS } from '../../limits.ts';
import type { BodyContext } from './context.ts';
import { readMetadata, readOffset } from './operands.ts';
import type { Scanner } from './scanner.ts';
import { stackSpelling } from '../../../mir/frame.ts';
import { readAddressSpace, readType } from './types.ts';

type Draft = { -readonly [Key in keyof MemoryOperand]: MemoryOperand[Key] };

export const MEMORY_FLAGS = [
  ['volatile', 'isVolatile'],
  ['non-temporal', 'isNonTemporal'],
  ['dereferenceable', 'isDereferenceable'],
  ['invariant', 'isInvariant'],
] as const;

/** In the order in which llc prints them. */
export const MEMORY_TARGET_FLAGS = ['amdgpu-noclobber', 'amdgpu-last-use', 'amdgpu-cooperative'];
export const MEMORY_METADATA = ['tbaa', 'alias.scope', 'noalias', 'noalias.addrspace', 'range'];

const ORDERINGS: readonly AtomicOrdering[] = ['unordered', 'monotonic', 'acquire', 'release', 'acq_rel', 'seq_cst'];

/** The only place in memory that AMDGPU adds to LLVM's own. */
const WAVE_SYNC_RESOURCE = '"GWSResource"';

const LONGEST_REMEMBERED = 256;

export function prepositionOf(memory: MemoryOperand): string {
  if (memory.isLoad) return memory.isStore ? 'on' : 'from';
  return 'into';
}

/** What follows `::`. */
export function readMemoryOperands(context: BodyContext): readonly MemoryOperand[] {
  const { scanner, accesses } = context;
  const text = scanner.peekLine(LONGEST_REMEMBERED);
  const known = accesses.get(text);
  if (known) {
    scanner.takenEnd = scanner.position += text.length;
    return known;
  }
  const end = scanner.position + text.length;
  const memory = [readMemoryOperand(context)];
  while (scanner.take(',')) memory.push(readMemoryOperand(context));
  if (scanner.takenEnd === end) accesses.set(text, memory);
  return memory;
}

function readMemoryOperand(context: BodyContext): MemoryOperand {
  const { scanner } = context;
  const memory: Draft = memoryOperand({});
  scanner.expect('(');
  readAccess(scanner, memory);
  readSize(scanner, memory);
  if (scanner.takeKeyword(prepositionOf(memory))) {
    readBase(context, memory);
    memory.offset = Number(readOffset(scanner));
  } else if (scanner.next !== ',' && scanner.next !== ')') {
    throw scanner.isAtLineEnd
      ? scanner.expected("')'", ')')
      : scanner.expected(`'${prepositionOf(memory)}', ',' or ')'`);
  }
  while (scanner.take(',')) readProperty(scanner, memory);
  if (!scanner.take(')')) throw scanner.expected("')'", ')');
  return memory;
}

function readAccess(scanner: Scanner, memory: Draft): void {
  while (!memory.isLoad && !memory.isStore) {
    const start = scanner.position;
    const word = scanner.symbol();
    const flag = MEMORY_FLAGS.find(([name]) => name === word);
    if (flag) memory[flag[1]] = true;
    else if (word === 'load') [memory.isLoad, memory.isStore] = [true, scanner.takeKeyword('store')];
    else if (word === 'store') memory.isStore = true;
    else if (MEMORY_TARGET_FLAGS.includes(word)) memory.targetFlags = [...new Set([...memory.targetFlags, word])];
    else if (!word) throw scanner.expected("'load' or 'store'");
    else
      throw unknownName(
        'kind of access',
        word,
        ['load', 'store', ...MEMORY_FLAGS.map(([name]) => name)],
        scanner.span(start),
      );
  }
  if (scanner.next === '(') return;
  if (scanner.takeKeyword('syncscope')) {
    scanner.expect('(');
    if (scanner.next !== '"') throw scanner.expected('the name of a scope, in double quotes');
    memory.syncScope = scanner.enclosed().slice(1, -1) || undefined;
    scanner.expect(')');
  }
  memory.ordering = ORDERINGS.find((ordering) => scanner.takeKeyword(ordering));
  memory.failureOrdering = ORDERINGS.find((ordering) => scanner.takeKeyword(ordering));
}

function readSize(scanner: Scanner, memory: Draft): void {
  if (scanner.take('(')) {
    memory.type = readType(scanner);
    scanner.expect(')');
  } else if (scanner.isAtDigit) memory.type = scalar(8 * scanner.count('a size in bytes', LIMITS.typeBits / 8));
  else if (!scanner.takeKeyword('unknown-size')) throw scanner.expected('the type of the access, such as (s32)');
  while (memory.baseAlignment * 8 < (memory.type?.bits ?? 0)) memory.baseAlignment *= 2;
}

function readBase({ scanner, stack, names }: BodyContext, memory: Draft): void {
  const start = scanner.position;
  const set = (kind: MemoryBase['kind'], text: string, addressSpace: number | undefined): void => {
    memory.base = { kind, text };
    memory.addressSpace = addressSpace ?? 0;
  };
  const setNamed = (kind: MemoryBase['kind'], text: string): void =>
    set(kind, text, names.value(text, scanner.span(start))?.addressSpace);

  if (scanner.takeJoined('%ir.')) return setNamed('value', `%ir.${scanner.symbol()}`);
  if (scanner.takeJoined('@')) return setNamed('global', `@${scanner.symbol()}`);
  if (scanner.next === '`') {
    const constant = scanner.enclosed().slice(1, -1).trim().replace(/\s+/g, ' ');
    const addressSpace = firstPointerIn(constant);
    const [, value = ''] = /^(?:ptr(?: addrspace\(\d+\))?|[^*]*\*) ?(.*)/.exec(constant) ?? [];
    if (!value) throw scanner.errorFrom(start, 'expected a pointer constant, such as `ptr addrspace(1) poison`');
    if (/^@\S+$/.test(value)) return setNamed('global', value);
    return set('constant', `\`ptr${addressSpace ? ` addrspace(${addressSpace})` : ''} ${value}\``, addressSpace);
  }
  const object = stack.read(scanner);
  if (object) return set('pseudo', stackSpelling(object.isFixed, object.id, object.name), AddressSpace.private);
  if (scanner.takeKeyword('stack')) return set('pseudo', 'stack', AddressSpace.private);
  if (scanner.takeKeyword('unknown-address')) return;
  if (scanner.takeKeyword('custom')) {
    if (!scanner.takeJoined(WAVE_SYNC_RESOURCE)) throw scanner.expected(WAVE_SYNC_RESOURCE);
    return set('pseudo', `custom ${WAVE_SYNC_RESOURCE}`, AddressSpace.flat);
  }
  const pseudo = scanner.match(/got\b|jump-table|constant-pool|call-entry [@&](?:[\w.$-]+|"[^"\n]*")/y);
  if (!pseudo) throw scanner.expected('what the access points at, such as %ir.p or %stack.0');
  set('pseudo', pseudo, AddressSpace.constant);
}

/** The address space of the first pointer type in `text`, opaque (`ptr addrspace(1)`) or typed (`i8 addrspace(1)*`). */
function firstPointerIn(text: string): number | undefined {
  const found = /\bptr\b(?: +addrspace\((\d+)\))?|addrspace\((\d+)\) ?\*|\*/.exec(text);
  return found ? Number(found[1] ?? found[2] ?? 0) : undefined;
}

function readProperty(scanner: Scanner, memory: Draft): void {
  const start = scanner.position;
  const word = scanner.takeJoined('!') ? `!${scanner.word()}` : scanner.word();
  if (word === 'addrspace') memory.addressSpace = readAddressSpace(scanner);
  else if (word === 'align' || word === 'basealign') {
    memory.baseAlignment = scanner.count('an alignment', 2 ** 32);
    if (!Number.isInteger(Math.log2(memory.baseAlignment)))
      throw scanner.errorFrom(start, 'an alignment is a power of two');
    if (word === 'align' && memory.offset % memory.baseAlignment !== 0) {
      throw scanner.errorFrom(start, `the offset ${memory.offset} is not a multiple of this alignment`);
    }
  } else if (word[0] === '!' && MEMORY_METADATA.includes(word.slice(1))) {
    memory.metadata = { ...memory.metadata, [word.slice(1)]: readMetadata(scanner) };
  } else {
    const known = ['addrspace', 'align', 'basealign', ...MEMORY_METADATA.map((kind) => `!${kind}`)];
    throw word
      ? unknownName('property of an access', word, known, scanner.span(start))
      : scanner.expected("'align' or 'addrspace'");
  }
}
