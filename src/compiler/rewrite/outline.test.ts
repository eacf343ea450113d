import { expect, test } from 'vitest';
import { MachineFunction } from '../mir/function.ts';
import { OutlineBuilder } from './outline.ts';
import { changesSomething, Tracer } from './trace.ts';

function setUp() {
  const fn = new MachineFunction('f');
  const tracer = new Tracer(fn, { records: true });
  const rewrite = (change) => tracer.rewrite({ rule: 'test', why: () => '' }, change);
  return { fn, tracer, rewrite, outline: new OutlineBuilder(fn, tracer) };
}

test('blocks, edges and stack objects are traced, and make no step by themselves', () => {
  const { tracer, rewrite, outline } = setUp();
  rewrite(() => {
    const entry = outline.addBlock();
    outline.connect(entry, [{ block: outline.addBlock() }]);
    outline.addStackObject({ name: 'buffer', size: 16, alignment: 4 });
  });
  expect(tracer.rewrites[0].outline).toEqual([
    { kind: 'added block', subject: '%bb.0' },
    { kind: 'added block', subject: '%bb.1' },
    { kind: 'successors', subject: '%bb.0' },
    { kind: 'added stack object', subject: '%stack.0.buffer' },
  ]);
  expect(changesSomething(tracer.rewrites[0])).toBe(false);
});

test('a change outside a rewrite is refused', () => {
  expect(() => setUp().outline.addBlock()).toThrow('outside a rewrite');
});

test('fixed and other stack objects are numbered apart', () => {
  const { fn, rewrite, outline } = setUp();
  rewrite(() => {
    for (const isFixed of [false, true, false, true]) outline.addStackObject({ isFixed, size: 4, alignment: 4 });
  });
  expect(fn.frame.objects.map(({ isFixed, id }) => [isFixed, id])).toEqual([
    [true, 0],
    [true, 1],
    [false, 0],
    [false, 1],
  ]);
});
