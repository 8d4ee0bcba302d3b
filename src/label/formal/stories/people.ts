import type { Random } from "../../../core/random.js";

export interface Person {
  readonly name: string;
  readonly he: string;
  readonly He: string;
  readonly him: string;
  readonly his: string;
}

const WOMEN = `Aisha Alma Anika Beatriz Carla Chloe Dana Elena Esther Farah Freya Grace Hana Imani Ingrid Jade
  Keiko Lena Lucia Maya Mei Nadia Nora Olga Priya Rosa Sofia Tess Uma Vera Wanda Yara Zoe`;
const MEN = `Aaron Amir Ben Carlos Dev Diego Emeka Ethan Felix Gus Hassan Hugo Ivan Jamal Jonas Kenji Kofi Leo
  Liam Marco Mateo Noah Omar Oscar Pablo Ravi Sam Theo Tomas Victor Wei Yusuf Zane`;

const PEOPLE: readonly Person[] = [
  ...WOMEN.split(/\s+/).map((name) => ({ name, he: "she", He: "She", him: "her", his: "her" })),
  ...MEN.split(/\s+/).map((name) => ({ name, he: "he", He: "He", him: "him", his: "his" })),
];

/** Returns a function that brings on a new person at each call. */
export function castOf(random: Random): () => Person {
  let waiting = PEOPLE;
  return () => {
    const person = random.pick(waiting);
    waiting = waiting.filter((other) => other !== person);
    return person;
  };
}
