/** Trouble that lasts, such as a full disk. Each is told when it begins, and to every client that attaches while it stands. */

export class Faults {
  private readonly standing = new Map<string, string>();
  private readonly untold = new Set<string>();

  /** `tell` returns whether anyone was there to hear it. */
  constructor(private readonly tell: (text: string) => boolean) {}

  raise(name: string, text: string): void {
    if (this.standing.has(name)) return;
    this.standing.set(name, text);
    if (!this.tell(text)) this.untold.add(name);
  }

  clear(name: string): void {
    this.standing.delete(name);
    this.untold.delete(name);
  }

  get(name: string): string | undefined {
    return this.standing.get(name);
  }

  all(): string[] {
    this.untold.clear();
    return [...this.standing.values()];
  }

  /** The faults that began while nobody was attached. Each is returned only once. */
  takeUntold(): string[] {
    const texts = [...this.untold].flatMap((name) => this.standing.get(name) ?? []);
    this.untold.clear();
    return texts;
  }
}
