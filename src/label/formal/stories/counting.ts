import { castOf, type Person } from "./people.js";
import type { Quantity, Story } from "./story.js";

const GOODS = (
  [
    ["pens", "box", "boxes", "buys", "leaky"],
    ["stickers", "sheet", "sheets", "collects", "torn"],
    ["marbles", "bag", "bags", "wins", "chipped"],
    ["muffins", "tray", "trays", "bakes", "burnt"],
    ["cookies", "tin", "tins", "bakes", "broken"],
    ["apples", "basket", "baskets", "picks", "bruised"],
    ["peaches", "crate", "crates", "picks", "rotten"],
    ["eggs", "carton", "cartons", "gathers", "cracked"],
    ["roses", "bunch", "bunches", "cuts", "wilted"],
    ["candles", "pack", "packs", "makes", "bent"],
    ["postcards", "bundle", "bundles", "collects", "faded"],
    ["shells", "jar", "jars", "finds", "broken"],
    ["bracelets", "pouch", "pouches", "makes", "tangled"],
    ["seedlings", "tray", "trays", "plants", "dried out"],
    ["comics", "stack", "stacks", "buys", "water-damaged"],
    ["tomatoes", "bucket", "buckets", "harvests", "squashed"],
  ] as const
).map(([things, box, boxes, gets, spoilt]) => ({ things, box, boxes, gets, spoilt }));

type Scene = (typeof GOODS)[number] & Person & { readonly story: Story; readonly enter: () => Person };
/** Takes how many things the main person has, and returns what has become of that number. */
type Episode = (scene: Scene, stock: Quantity) => Quantity;

const OPENINGS: readonly ((scene: Scene) => Quantity)[] = [
  ({ story, name, things, box, boxes }) => {
    const [count, size] = [story.given(3, 12), story.given(4, 30)];
    story.tell(
      `${name} has ${count.value} ${boxes} of ${things}, with ${size.value} ${things} in each ${box}.`,
      `A ${box} holds ${size.value} ${things}, and ${name} has ${count.value} full ${boxes}.`,
      `${name} brings home ${count.value} ${boxes} of ${size.value} ${things} each.`,
    );
    return story.work(
      [count, "*", size],
      `The ${count.value} ${boxes} hold # ${things}.`,
      `${name} starts with # ${things}.`,
    );
  },
  ({ story, name, he, things, gets }) => {
    const [rate, count, day] = [story.given(4, 25), story.given(3, 14), story.random.pick(["day", "week"])];
    story.tell(
      `${name} ${gets} ${rate.value} ${things} every ${day} for ${count.value} ${day}s.`,
      `For ${count.value} ${day}s, ${name} ${gets} ${rate.value} ${things} a ${day}.`,
    );
    return story.work([rate, "*", count], `In ${count.value} ${day}s ${he} ${gets} # ${things}.`);
  },
  ({ story, name, he, things, gets }) => {
    const count = story.given(2, 9);
    story.tell(`${name} ${gets} ${count.value} dozen ${things}.`);
    return story.work(
      [count, "*", story.exactly(12)],
      `A dozen is 12, so ${he} ${gets} # ${things}.`,
      `${name} begins with # ${things}.`,
    );
  },
  ({ story, name, he, things, gets }) => {
    const [first, second] = [story.given(12, 90), story.given(8, 70)];
    const [early, late] = story.random.pick([
      ["on Monday", "on Tuesday"],
      ["in the morning", "in the afternoon"],
      ["on Saturday", "on Sunday"],
      ["in May", "in June"],
    ]);
    story.tell(`${name} ${gets} ${first.value} ${things} ${early} and ${second.value} ${late}.`);
    return story.work(
      [first, "+", second],
      `Altogether ${he} ${gets} # ${things}.`,
      `That makes # ${things}.`,
    );
  },
  ({ story, name, things, enter }) => {
    const [other, theirs, gap] = [enter().name, story.given(20, 90), story.given(3, 19)];
    const [word, sign] = story.random.pick([
      ["more", "+"],
      ["fewer", "-"],
    ] as const);
    story.tell(
      `${other} has ${theirs.value} ${things}. ${name} has ${gap.value} ${word} than ${other}.`,
      `${name} has ${gap.value} ${word} ${things} than ${other}, who has ${theirs.value}.`,
    );
    return story.work([theirs, sign, gap], `${name} has # ${things}.`, `At first ${name} has # ${things}.`);
  },
  ({ story, name, things, enter }) => {
    const [other, theirs, factor] = [enter().name, story.given(6, 40), story.given(2, 5)];
    const times = factor.value === 2 ? "twice" : `${factor.value} times`;
    story.tell(
      `${other} has ${theirs.value} ${things}, and ${name} has ${times} as many.`,
      `${name} has ${times} as many ${things} as ${other}. ${other} has ${theirs.value}.`,
    );
    return story.work(
      [factor, "*", theirs],
      `${name} has # ${things}.`,
      `${name} starts out with # ${things}.`,
    );
  },
];

const EVENTS: readonly Episode[] = [
  ({ story, name, he, He, his, things, enter }, stock) => {
    const [other, gift] = [enter().name, story.given(2, Math.floor(stock.value / 2))];
    story.tell(
      `${name} gives ${gift.value} of ${his} ${things} to ${other}.`,
      `${other} asks for some, so ${name} hands over ${gift.value} ${things}.`,
    );
    return story.work(
      [stock, "-", gift],
      `After giving some to ${other}, ${he} has # ${things}.`,
      `${He} keeps # ${things}.`,
    );
  },
  ({ story, name, he, his, things }, stock) => {
    const [extra, giver] = [story.given(4, 45), story.random.pick(["aunt", "neighbor", "cousin", "teacher"])];
    story.tell(
      `Then ${name} gets ${extra.value} more from ${his} ${giver}.`,
      `${name}'s ${giver} brings another ${extra.value} ${things}.`,
    );
    return story.work([stock, "+", extra], `With those from ${his} ${giver}, ${he} has # ${things}.`);
  },
  ({ story, name, he, things, box, boxes }, stock) => {
    const [count, size] = [story.given(2, 7), story.given(5, 20)];
    story.tell(
      `Later ${name} is given ${count.value} small ${boxes} with ${size.value} ${things} in each.`,
      `${name} also buys ${count.value} ${boxes} at the market, where a ${box} has ${size.value} ${things}.`,
    );
    const extra = story.work([count, "*", size], `The new ${boxes} add # ${things}.`);
    return story.work([stock, "+", extra], `Now ${he} has # ${things}.`, `That brings the total to #.`);
  },
  ({ story, name, he, things, spoilt }, stock) => {
    const share = story.percentageOf(stock);
    story.tell(
      `${name} finds that ${share.value}% of all the ${things} are ${spoilt} and no longer counts them.`,
      `Sadly, ${share.value}% of ${name}'s ${things} end up ${spoilt} and are written off.`,
    );
    const loss = story.work(
      [stock, "*", share, "/", story.exactly(100)],
      `The number of ${spoilt} ${things} is #.`,
    );
    return story.work(
      [stock, "-", loss],
      `Without them ${he} has # ${things}.`,
      `That leaves # good ${things}.`,
    );
  },
  ({ story, name, he, his, things }, stock) => {
    const parts = story.divisorOf(stock, 5);
    const part = ["half", "a third", "a quarter", "a fifth"][parts.value - 2];
    const cause = story.random.pick(["a school fair", "a charity sale", "the community center"]);
    story.tell(`${name} donates ${part} of ${his} ${things} to ${cause}.`);
    const gift = story.work([stock, "/", parts], `${name} donates # ${things}.`);
    return story.work([stock, "-", gift], `After the donation ${he} has # ${things}.`);
  },
];

const ENDINGS: readonly Episode[] = [
  ({ story, name, things }, stock) => {
    story.tell(`How many ${things} does ${name} have now?`, `How many ${things} does ${name} end up with?`);
    return stock;
  },
  ({ story, name, his, things }, stock) => {
    const [count, friend] = [story.divisorOf(stock), story.random.pick(["friend", "classmate", "guest"])];
    story.tell(
      `${name} shares all ${his} ${things} equally among ${count.value} ${friend}s. How many does each ${friend} get?`,
      `If ${name} now splits ${his} ${things} evenly among ${count.value} ${friend}s, how many will each receive?`,
    );
    return story.work([stock, "/", count], `Each ${friend} gets # ${things}.`);
  },
  ({ story, name, he, He, his, things }, stock) => {
    const size = story.divisorOf(stock);
    story.tell(
      `${name} puts all ${his} ${things} into gift sets of ${size.value}. How many sets does ${he} make?`,
      `How many gift sets of ${size.value} ${things} can ${name} make now?`,
    );
    return story.work([stock, "/", size], `${He} can make # sets.`, `The ${things} fill # sets.`);
  },
  ({ story, name, he, He, his, things }, stock) => {
    const price = story.given(2, 9);
    story.tell(
      `${name} sells all ${his} ${things} for $${price.value} each. How many dollars does ${he} make?`,
      `At $${price.value} apiece, how much are ${name}'s ${things} worth now, in dollars?`,
    );
    return story.work([stock, "*", price], `The ${things} are worth # dollars.`, `${He} can get # dollars.`);
  },
  ({ story, name, he, He, things }, stock) => {
    const goal = story.given(Math.ceil(stock.value / 10) * 10 + 10, stock.value + 120, 10);
    story.tell(
      `${name} wants to have ${goal.value} ${things}. How many more does ${he} need?`,
      `How many ${things} is ${name} short of ${goal.value}?`,
    );
    return story.work([goal, "-", stock], `${He} still needs # ${things}.`);
  },
  ({ story, name, things, enter }, stock) => {
    const [other, gap] = [enter().name, story.given(3, 25)];
    story.tell(`${other} has ${gap.value} more ${things} than ${name} has now.`);
    story.tell(`How many ${things} do ${name} and ${other} have together?`);
    const theirs = story.work([stock, "+", gap], `${other} has # ${things}.`);
    return story.work([stock, "+", theirs], `Together they have # ${things}.`);
  },
];

/** Someone comes by a number of things, gains and loses some, and does something with the rest. */
export function countingStory(story: Story): Quantity {
  const { random } = story;
  const enter = castOf(random);
  const scene = { ...random.pick(GOODS), ...enter(), story, enter };
  let stock = random.pick(OPENINGS)(scene);
  if (random.chance(0.2)) {
    const idle = story.given(7, 19).value;
    story.tell(
      `${scene.name} is ${idle} years old.`,
      `${scene.name} lives ${idle} miles from town.`,
      `${scene.name} also owns ${idle} board games.`,
    );
  }
  for (const event of random.shuffled(EVENTS).slice(0, random.int(0, 2))) stock = event(scene, stock);
  return random.pick(ENDINGS)(scene, stock);
}
