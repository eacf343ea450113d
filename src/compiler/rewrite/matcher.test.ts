import { describe, expect, it } from 'vitest';
import { ofSize } from '../mir/type-tests.ts';
import { readMir } from '../syntax/mir/read.ts';
import { createSubtarget } from '../target/subtarget.ts';
import { Matcher } from './matcher.ts';
import {
  acrossCopies,
  allOf,
  anyOf,
  constant,
  describePattern,
  either,
  named,
  not,
  ofType,
  once,
  predicate,
  rest,
  tagged,
  tree,
} from './patterns.ts';

const target = createSubtarget({ cpu: 'gfx900' });

const BODY = `
    %x:_(s32) = COPY $vgpr0
    %y:_(s32) = COPY $vgpr1
    %two:_(s32) = G_CONSTANT i32 2
    %ones:_(s32) = G_CONSTANT i32 -1
    %shift:_(s32) = G_SHL %x, %two
    %sum:_(s32) = G_ADD %y, %shift
    %copy:_(s32) = COPY %shift
    %far:_(s32) = G_ADD %copy, %x
    %inverse:_(s32) = G_XOR %sum, %ones
    %less:_(s1) = G_ICMP intpred(ult), %x, %y
    %three:_(<3 x s32>) = G_BUILD_VECTOR %x, %y, %sum
    %root:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.rcp), %x`;

function read() {
  const [{ fn }] = readMir(`---\nname: f\nbody: |\n  bb.0:${BODY}\n...\n`, target).functions;
  return { fn, at: (label) => fn.registers.find((register) => register.label === label).definition };
}

function captures(pattern, label, prefers) {
  const [matcher, instruction] = [new Matcher(pattern), read().at(label)];
  const { root, result, ...found } = matcher.find(instruction, target, prefers) ?? {};
  // The quick test must never turn away what fits.
  if (root) expect(matcher.mayFit(instruction)).toBe(true);
  const texts = Object.entries(found).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${value.opcode ?? value}`,
  );
  return root && texts.sort().join(' ');
}

const shifted = tree('G_SHL', 'a', constant('amount'));

describe('a pattern', () => {
  it('is described with the alternatives for an operand', () => {
    expect(describePattern(tree('G_SHL', 'a', anyOf(tree('G_AND', 'b', 31), 'b')))).toBe('G_SHL(a, G_AND(b, 31) or b)');
  });

  it.each([
    ['in either order', either('G_ADD', shifted, 'b'), 'sum', 'a=%x amount=2 b=%y'],
    ['across copies', acrossCopies(tree('G_ADD', shifted, 'a')), 'far', 'a=%x amount=2'],
    [
      'an instruction and its result',
      tree('G_ADD', 'b', allOf('s', named('i', shifted))),
      'sum',
      'a=%x amount=2 b=%y i=G_SHL s=%shift',
    ],
    ['a number', not(ofType('a', ofSize(32))), 'inverse', 'a=%sum'],
    ['a predicate', tree('G_ICMP', predicate('p', 'ult', 'ugt'), 'a', 'b'), 'less', 'a=%x b=%y p=ult'],
    ['the remaining operands', tree('G_BUILD_VECTOR', 'a', rest('others')), 'three', 'a=%x others=%y,%sum'],
    ['the arguments of an intrinsic', tree('llvm.amdgcn.rcp', 'a'), 'root', 'a=%x'],
    [
      'only what the alternative that fits names',
      anyOf(tagged({ n: 1 }, tree('G_ADD', 'c', 0)), tagged({ n: 2 }, tree('G_ADD', 'b', shifted))),
      'sum',
      'a=%x amount=2 b=%y n=2',
    ],
  ])('captures %s', (_, pattern, label, expected) => {
    expect(captures(pattern, label)).toBe(expected);
  });

  it.each([
    [tree('G_ADD', shifted, 'b'), 'far', '%copy comes from COPY'],
    [either('G_ADD', tree('G_SHL', 'a', 3), 'b'), 'sum', '%two is not 3'],
    [tree('G_ADD', 'a', shifted), 'sum', 'a would have to be both %y and %x'],
    [tree('G_ADD', 'b', once(shifted)), 'sum', '%shift is not read exactly once, so the fold would not pay'],
    [tree('G_BUILD_VECTOR', 'a', 'b'), 'three', 'that G_BUILD_VECTOR has 3 operands'],
    [tree('G_ICMP', predicate('p', 'eq'), 'a', 'b'), 'less', 'ult is not eq'],
  ])('says where its best attempt failed: %#', (pattern, label, clause) => {
    expect(captures(pattern, label)).toBeUndefined();
    expect(new Matcher(pattern).mismatch(read().at(label), target)).toBe(clause);
  });

  it('takes the way that is preferred, or else the first', () => {
    const sum = either('G_ADD', 'a', 'b');
    expect(captures(sum, 'sum', ({ a }) => a.label === 'shift')).toBe('a=%shift b=%y');
    expect(captures(sum, 'sum', () => false)).toBe('a=%y b=%shift');
  });

  it('credits only what the way that fits looked at', () => {
    const { fn, at } = read();
    fn.readLog = [];
    const pattern = anyOf(tree('G_XOR', tree('G_ADD', 'a', shifted), 0), not('a'));
    expect(new Matcher(pattern).find(at('inverse'), target).a.label).toBe('sum');
    expect(fn.readLog).toEqual([at('ones')]);
  });
});
