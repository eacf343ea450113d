// A file that is built again whenever it, or a source that it includes, is saved.
import { EventEmitter } from 'node:events';
import { unwatchFile, watchFile } from 'node:fs';
import { basename } from 'node:path';
import type { Edition, SourceText } from '../../link/opened-file.ts';
import type { Build } from './builder.ts';
import { sourcesOf } from './sources.ts';

/** Polling also sees editors that save by renaming, and network drives. */
const POLL_MILLISECONDS = 250;

export class WatchedFile extends EventEmitter<{ edition: [Edition]; remark: [string] }> {
  text = '';
  sources: readonly SourceText[] = [];
  edition: Edition;
  private readonly watched = new Set<string>();
  private firstBuild = Promise.resolve();
  private building = new AbortController();

  constructor(
    private readonly path: string,
    private readonly build: Build,
  ) {
    super();
    this.setMaxListeners(0);
    this.edition = { number: 0, title: basename(path) };
  }

  /** Throws if the first build fails. */
  async start(): Promise<void> {
    this.watch(this.path);
    await (this.firstBuild = this.refresh());
    if (this.edition.error === undefined) return;
    this.stop();
    throw new Error(this.edition.error);
  }

  stop(): void {
    this.building.abort();
    for (const path of this.watched) unwatchFile(path, this.onSave);
  }

  private watch(path: string): void {
    if (!this.watched.has(path)) watchFile(path, { interval: POLL_MILLISECONDS }, this.onSave);
    this.watched.add(path);
  }

  /** The first build is never given up, so that there is always a text to serve. */
  private readonly onSave = (): void => void this.firstBuild.then(() => this.refresh());

  private async refresh(): Promise<void> {
    this.building.abort();
    const { signal } = (this.building = new AbortController());
    const { title } = this.edition;
    try {
      const { text, remarks } = await this.build(signal);
      const sources = await sourcesOf(text, this.path);
      if (signal.aborted) return;
      Object.assign(this, { text, sources });
      for (const { path } of sources) this.watch(path);
      for (const remark of remarks) this.emit('remark', remark);
      this.edition = { number: this.edition.number + 1, title };
    } catch (error) {
      if (signal.aborted) return;
      this.edition = { ...this.edition, error: (error as Error).message };
    }
    this.emit('edition', this.edition);
  }
}
