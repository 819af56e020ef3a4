import { randomFraction, seededEntropy } from '../../lib/local/lambda/fake-crypto.js';

/** The same seed rolls the same way. */
export class Dice {
  private readonly entropy;

  constructor(seed: string) {
    this.entropy = seededEntropy(seed);
  }

  chance(probability: number) {
    return randomFraction(this.entropy) < probability;
  }

  /** Both ends included. */
  between(least: number, most: number) {
    return least + Math.floor(randomFraction(this.entropy) * (most - least + 1));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)]!;
  }

  weighted<Name extends string>(weights: Record<Name, number>): Name {
    const entries = Object.entries(weights) as [Name, number][];
    let left = randomFraction(this.entropy) * entries.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [name, weight] of entries) {
      left -= weight;
      if (left < 0) return name;
    }
    return entries[0]![0];
  }

  shuffled<T>(items: T[]): T[] {
    const keyed = items.map((item) => ({ item, key: randomFraction(this.entropy) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}
