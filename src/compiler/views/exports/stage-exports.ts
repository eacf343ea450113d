// A function's stages as files and flags for llc.
import { llc } from '../../command/llc.ts';
import { mirOf } from '../../driver/code.ts';
import type { IrCode } from '../../driver/code.ts';
import { INPUT } from '../../driver/stages.ts';
import { extractFunctions } from '../../syntax/ir-extract.ts';
import { printBody } from '../../syntax/mir/print.ts';
import { snapshotAt } from '../../timeline/timeline.ts';
import type { Snapshot, Timeline } from '../../timeline/timeline.ts';
import type { Exports } from '../types.ts';
import { litTestOf } from './lit-test.ts';
import { llcFileOf } from './llc-file.ts';

const BODY = /^body:.*\n([^]*?)^\.\.\.$/m;

export function exportsOf(timeline: Timeline): Exports {
  const { target, triple } = timeline;
  const first = (): Snapshot => snapshotAt(timeline, timeline.snapshots[0]?.key ?? INPUT.key);

  /** llc can follow only from where our own passes on LLVM IR have ended. */
  function start(): Snapshot {
    const [, next] = timeline.snapshots;
    return next && isOursOnIr(next) && !next.stop() ? next : first();
  }

  function moduleAt(snapshot: Snapshot | undefined): string | undefined {
    if (!snapshot || !isOursOnIr(snapshot)) return snapshot ? moduleAt(snapshot.previous) : timeline.module;
    return timeline.moduleWith!([(snapshot.code() as IrCode).definition!]);
  }

  function fileAfter(snapshot: Snapshot): string {
    if (snapshot.text) return snapshot.text();
    if (snapshot.stop()?.kind === 'not modelled') return fileAfter(snapshot.previous!);
    const [code, module] = [snapshot.code(), moduleAt(snapshot)];
    return code.language === 'ir'
      ? extractFunctions(module!, [code.definition!.name])
      : llcFileOf(code.fn, module, target);
  }

  function flagsBetween(from: Snapshot, to: Snapshot): string[] | undefined {
    const passes = timeline.passFlags(from, to);
    // llc ignores what is not a feature's name, and a line break would end a RUN line.
    const features = target.features
      .split(',')
      .map((text) => text.trim())
      .filter((text) => /^[\w.+-]+$/.test(text));
    return (
      passes && [
        `-mtriple=${triple}`,
        ...(target.gpu.startsWith('generic') ? [] : [`-mcpu=${target.name}`]),
        ...(features.length > 0 ? [`-mattr=${features.join(',')}`] : []),
        ...(target.optimizes ? [] : ['-O0']),
        ...passes,
        ...(to.stop() ? ['-global-isel-abort=0'] : []),
      ]
    );
  }

  /** Undefined unless the text of stage `from`, read afresh, leads to the same result. */
  function litTestBetween(from: Snapshot, to: Snapshot): string | undefined {
    const args = flagsBetween(from, to);
    if (!args) return undefined;
    const [after, failure] = [mirOf(to.code())!, to.stop()];
    const input = fileAfter(from);
    const { stdout } = llc(args, input);
    // Reading renumbers blocks, so the checks come from this run.
    const body = BODY.exec(stdout)?.[1];
    const isSame = failure
      ? /^failedISel: +true/m.test(stdout)
      : body && numberless(body) === numberless(printBody(after));
    if (!isSame) return undefined;
    return litTestOf({
      args,
      input,
      isLlvmIr: from.traits.language === 'ir',
      functionName: after.name,
      body: failure ? undefined : body,
    });
  }

  return {
    mir: (id) => fileAfter(snapshotAt(timeline, id)),
    llcInput: () => fileAfter(start()),
    llcArguments: (id) => flagsBetween(start(), snapshotAt(timeline, id)),
    litTest(id) {
      const snapshot = snapshotAt(timeline, id);
      const stop = snapshot.stop();
      if (stop?.kind === 'not modelled' || stop?.isFatal || !mirOf(snapshot.code())?.blocks.length) return undefined;
      // Text loses some things, such as the type of an unused live-in. Then the test starts a stage earlier.
      let test: string | undefined;
      for (let from: Snapshot | undefined = snapshot.previous ?? snapshot; from && !test; from = from.previous)
        test = litTestBetween(from, snapshot);
      return test;
    },
  };
}

function isOursOnIr({ traits }: Snapshot): boolean {
  return traits.author === 'ours' && traits.language === 'ir';
}

function numberless(body: string): string {
  return body.replace(/(%|bb\.)\d+/g, '$1');
}
