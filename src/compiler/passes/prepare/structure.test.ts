import { describe, expect, it } from 'vitest';
import { findLoops } from '../../analysis/loops.ts';
import { cloneDefinition } from '../../ir/clone.ts';
import { Tracer } from '../../rewrite/trace.ts';
import { readIr } from '../../syntax/ir/read/module.ts';
import { createSubtarget } from '../../target/subtarget.ts';
import { branchingIr } from '../../testing/branching-ir.ts';
import { runWave } from '../../testing/ir-wave.ts';
import { lanesFor } from '../../testing/path-results.ts';
import { verifyDefinition } from '../../verify/ir.ts';
import { prepare } from './pass.ts';

function prepared(text, optimizationLevel = 2) {
  const [original] = readIr(text).module.definitions;
  const definition = cloneDefinition(original);
  const target = createSubtarget({ cpu: 'gfx900', optimizationLevel });
  prepare.transform({ definition, target, tracer: new Tracer(definition) });
  return { original, definition };
}

/** `count` tests of %x in a row. `targets` gives where each goes if it holds, and `tails` the blocks after them. */
function chain(count, targetOf, tails) {
  const tests = Array.from(
    { length: count },
    (_, n) => `t${n}:\n %c${n} = icmp eq i32 %x, ${n}\n br i1 %c${n}, label %${targetOf(n)}, label %t${n + 1}`,
  );
  return `define amdgpu_ps void @f(i32 %x, ptr addrspace(1) %p) {\n${tests.join('\n')}\nt${count}:\n ret void\n${tails}\n}`;
}

describe('structured control flow', () => {
  it.each([
    ['reducible', false, 2],
    ['irreducible', true, 2],
    ['unoptimized', false, 0],
  ])('gives each lane of a wave what it got alone, in %s programs', (_, isIrreducible, level) => {
    for (let seed = 0; seed < 40; seed++) {
      const { original, definition } = prepared(
        branchingIr(seed, { blockCount: 3 + (seed % 18), isIrreducible }),
        level,
      );
      expect(verifyDefinition(definition), `seed ${seed}`).toEqual([]);
      const lanes = lanesFor(seed);
      const alone = lanes.map((lane) => runWave(original, [lane])[0]);
      expect(alone).not.toContain(undefined);
      expect(runWave(definition, lanes), `seed ${seed}`).toEqual(alone);
    }
  });

  it('is needed: a wave cannot run such a program as it was written', () => {
    const waves = [1, 2, 3, 4, 5].map((seed) => () => runWave(prepared(branchingIr(seed)).original, lanesFor(seed)));
    expect(() => waves.forEach((run) => run())).toThrow('Lanes part at a plain branch');
  });

  it('gives a loop one entry even where every branch is uniform', () => {
    const { definition } = prepared(`define amdgpu_ps void @f(i1 inreg %c) {
      br i1 %c, label %ping, label %pong
    ping:
      br label %pong
    pong:
      br label %ping
    }`);
    expect([...new Set(findLoops(definition).values())].map((loop) => loop.isReducible)).toEqual([true]);
  });

  it('adds blocks in proportion to cases that fall through into each other', () => {
    const count = 40;
    const tails = Array.from(
      { length: count },
      (_, n) =>
        `case${n}:\n store i32 ${n}, ptr addrspace(1) %p\n br label %${n + 1 < count ? `case${n + 1}` : `t${count}`}`,
    );
    const { original, definition } = prepared(chain(count, (n) => `case${n}`, tails.join('\n')));
    expect(verifyDefinition(definition)).toEqual([]);
    expect(definition.blocks.length).toBeLessThan(3 * original.blocks.length);
  });

  it('takes hundreds of early exits, with one join for each', () => {
    const { definition } = prepared(chain(400, () => 'out', 'out:\n store i32 1, ptr addrspace(1) %p\n ret void'));
    expect(verifyDefinition(definition)).toEqual([]);
    expect(definition.blocks.length).toBeLessThan(2 * 400 + 10);
  });
});
