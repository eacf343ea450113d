// The page's end of the worker. It outlives any one worker: a crashed or stuck one is replaced.
import { proxy, type Remote, wrap } from 'comlink';
import type { Api } from './api.ts';
import type { Call } from './compiler.worker.ts';
import { sender } from './long-texts.ts';

const TIME_LIMIT_SECONDS = 60;

interface Connection {
  readonly api: Remote<Api>;
  readonly ready: Promise<unknown>;
  /** Rejects every call that is still waiting. */
  close(reason: Error): void;
  readonly waiting: Set<(reason: Error) => void>;
  hasStarted: boolean;
}

/** The worker was replaced for the sake of newer work, so nothing went wrong. */
export class Superseded extends Error {}

export class Crashed extends Error {}

class Engine {
  private connection: Connection | undefined;

  constructor(private readonly startWorker: () => Worker) {}

  ask<Answer>(question: (api: Remote<Api>) => Promise<Answer>): Promise<Answer> {
    const connection = (this.connection ??= this.connect());
    return new Promise<Answer>((resolve, reject) => {
      connection.waiting.add(reject);
      const answer = async (): Promise<Answer> => {
        // Downloading the worker does not count against the limit.
        await connection.ready;
        const overdue = new Error(`The compiler was stopped after ${TIME_LIMIT_SECONDS} seconds.`);
        const timer = setTimeout(() => connection.close(overdue), TIME_LIMIT_SECONDS * 1000);
        return question(connection.api).finally(() => clearTimeout(timer));
      };
      answer()
        .then(resolve, reject)
        .finally(() => connection.waiting.delete(reject));
    });
  }

  /** Drops the work in hand, unless the worker is still loading. */
  abandon(): void {
    if (this.connection?.hasStarted) this.connection.close(new Superseded());
  }

  get isBusy(): boolean {
    return Boolean(this.connection?.waiting.size);
  }

  private connect(): Connection {
    const worker = this.startWorker();
    const api = apiOf(worker);
    const connection: Connection = {
      api,
      ready: api.ready().then(() => (connection.hasStarted = true)),
      waiting: new Set(),
      hasStarted: false,
      close: (reason) => {
        worker.terminate();
        if (this.connection === connection) this.connection = undefined;
        for (const reject of connection.waiting) reject(reason);
      },
    };
    worker.addEventListener('error', () => {
      connection.close(
        connection.hasStarted ? new Crashed('The compiler crashed.') : new Error('The compiler could not be loaded.'),
      );
    });
    return connection;
  }
}

/** A function among the arguments hears of progress. */
function apiOf(worker: Worker): Remote<Api> {
  const [call, send] = [wrap<Call>(worker), sender()];
  const methodNamed =
    (name: keyof Api) =>
    (...args: unknown[]): Promise<unknown> => {
      const listener = typeof args.at(-1) === 'function' ? proxy(args.pop() as (share: number) => void) : undefined;
      return send(args, (parcel) => call(name, parcel, listener));
    };
  return new Proxy({} as Remote<Api>, { get: (_, name) => methodNamed(name as keyof Api) });
}

const startWorker = (): Worker => new Worker(new URL('./compiler.worker.ts', import.meta.url), { type: 'module' });

export const engine = new Engine(startWorker);

/** Running code can take seconds, so it has a worker of its own, and compiling never waits for it. */
export const runner = new Engine(startWorker);

/** Marks the answers to exercises. Unlike the runner's, its work is never abandoned for newer text. */
export const marker = new Engine(startWorker);
