import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';

export interface Position {
  /** Every row up to this one is done. */
  row: number;
  /** How many of those the API refused. */
  refused: number;
}

/** How far an import has come. It holds only for the same bytes, read the same way, going to the same deployment. */
export class Checkpoint {
  private constructor(
    readonly path: string,
    private readonly fingerprint: string,
  ) {}

  static async of(file: string, settings: unknown, path = `${file}.progress`): Promise<Checkpoint> {
    const hash = createHash('sha256').update(JSON.stringify(settings));
    for await (const bytes of createReadStream(file)) hash.update(bytes);
    return new Checkpoint(path, hash.digest('hex'));
  }

  async load(): Promise<Position> {
    const afresh = 'Import it without --resume: rows that are already in change nothing.';
    const saved = await readFile(this.path, 'utf8')
      .then(JSON.parse)
      .catch(() => undefined);
    if (!saved) throw new Error(`There is no unfinished import in ${this.path}. ${afresh}`);
    if (saved.fingerprint !== this.fingerprint)
      throw new Error(`The file, the options or the key differ from those of the unfinished import. ${afresh}`);
    return saved;
  }

  async save({ row, refused }: Position): Promise<void> {
    const draft = `${this.path}.tmp`;
    await writeFile(draft, JSON.stringify({ fingerprint: this.fingerprint, row, refused })).catch((cause) => {
      throw new Error(`Cannot write ${this.path} (${cause.code}). Name another place with --progress-file.`, { cause });
    });
    await rename(draft, this.path);
  }

  clear(): Promise<void> {
    return rm(this.path, { force: true });
  }
}
