// The compiler is synchronous. So a call that needs code which has not been fetched is given up, and made again.

class NotLoaded extends Error {
  constructor(readonly loading: Promise<unknown>) {
    super('Part of the compiler has not been loaded.');
  }
}

/** In the site's build, this stands in for the default export of each `*.on-demand.ts`. */
export function onDemand<Code>(load: () => Promise<{ default(): Code }>): () => Code {
  let loaded: { default(): Code } | undefined;
  return () => {
    if (loaded) return loaded.default();
    throw new NotLoaded(load().then((module) => (loaded = module)));
  };
}

export async function withCodeLoaded<Result>(call: () => Result): Promise<Awaited<Result>> {
  for (;;) {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.loading;
    }
  }
}
