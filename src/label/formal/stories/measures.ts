import { castOf } from "./people.js";
import type { Quantity, Story } from "./story.js";

/** What is had, its unit, the smaller unit and how many of those make one, a use, and what the rest is cut into. */
const SUPPLIES = [
  ["free time", "hours", "minutes", 60, "on homework", "lesson"],
  ["studio time", "hours", "minutes", 60, "on setting up", "recording"],
  ["vacation", "weeks", "days", 7, "on visiting family", "trip"],
  ["ribbon", "meters", "centimeters", 100, "on wrapping a present", "bow"],
  ["rope", "yards", "feet", 3, "on a swing", "piece"],
  ["wire", "feet", "inches", 12, "on a repair", "hook"],
  ["clay", "pounds", "ounces", 16, "on a vase", "cup"],
  ["flour", "kilograms", "grams", 1000, "on pancakes", "loaf"],
] as const;

const JOURNEYS = [
  ["drives", "miles", 30, 65, 5],
  ["cycles", "kilometers", 12, 26, 1],
  ["sails", "miles", 5, 14, 1],
  ["rides a train", "kilometers", 70, 140, 10],
] as const;

/** A supply is given in one unit and used in another. */
export function conversionStory(story: Story): Quantity {
  const { random } = story;
  const { name, he, He } = castOf(random)();
  const [stuff, large, small, size, use, piece] = random.pick(SUPPLIES);
  const amount = story.given(2, 9);
  story.tell(`${name} has ${amount.value} ${large} of ${stuff}.`);
  const whole = story.work(
    [amount, "*", story.exactly(size)],
    `In ${small}, ${name} has # ${small} of ${stuff}.`,
    `Converting to ${small} gives # ${small}.`,
  );
  const step = size >= 60 ? size / 20 : 1;
  const used = story.given(2 * step, whole.value / 2, step);
  story.tell(
    `${He} uses ${used.value} ${small} ${use}.`,
    `First ${he} spends ${used.value} ${small} of it ${use}.`,
  );
  const rest = story.work(
    [whole, "-", used],
    `That leaves # ${small}.`,
    `${He} then has # ${small} to spare.`,
  );
  if (random.chance(0.4)) {
    story.tell(`How many ${small} of ${stuff} are left?`, `How many ${small} does ${he} still have?`);
    return rest;
  }
  const count = story.divisorOf(rest, 9);
  const pieces = piece === "loaf" ? "loaves" : `${piece}s`;
  story.tell(
    `The rest goes equally into ${count.value} ${pieces}. How many ${small} does each ${piece} take?`,
  );
  return story.work([rest, "/", count], `Each ${piece} takes # ${small}.`);
}

export function journeyStory(story: Story): Quantity {
  const { random } = story;
  const { name, he, He } = castOf(random)();
  const [travels, miles, slowest, fastest, step] = random.pick(JOURNEYS);
  const leg = (opening: string, part: string): Quantity => {
    const [speed, hours] = [story.given(slowest, fastest, step), story.given(2, 7)];
    story.tell(
      `${opening} ${travels} for ${hours.value} hours at ${speed.value} ${miles} per hour.`,
      `${opening} ${travels} at ${speed.value} ${miles} an hour for ${hours.value} hours.`,
    );
    return story.work(
      [speed, "*", hours],
      `The ${part} part is # ${miles}.`,
      `In the ${part} part ${he} covers # ${miles}.`,
    );
  };
  let covered = leg(name, "first");
  if (random.chance(0.6)) {
    const pause = random.chance(0.4) ? `After a ${story.given(20, 50, 5).value}-minute break,` : "Then";
    covered = story.work(
      [covered, "+", leg(`${pause} ${he}`, "second")],
      `So far ${he} has gone # ${miles}.`,
    );
  }
  if (random.chance(0.3)) {
    story.tell(`How many ${miles} has ${name} traveled?`, `How far has ${he} gone, in ${miles}?`);
    return covered;
  }
  const [pace, hours] = [random.int(slowest / step, fastest / step) * step, random.int(2, 6)];
  const route = story.exactly(covered.value + pace * hours);
  story.tell(`The whole trip is ${route.value} ${miles} long.`);
  const rest = story.work(
    [route, "-", covered],
    `${He} still has # ${miles} to go.`,
    `There are # ${miles} left.`,
  );
  if (random.chance(0.5)) {
    story.tell(`How many ${miles} are left?`, `How many more ${miles} must ${he} travel?`);
    return rest;
  }
  story.tell(`How many hours will the rest take at ${pace} ${miles} per hour?`);
  return story.work([rest, "/", story.exactly(pace)], "The rest of the trip takes # hours.");
}
