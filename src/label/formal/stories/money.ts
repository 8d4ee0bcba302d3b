import { castOf, type Person } from "./people.js";
import type { Quantity, Story } from "./story.js";

const SHOPS = [
  ["the stationery shop", "notebook", "marker", "backpack"],
  ["the sports store", "jersey", "water bottle", "helmet"],
  ["the garden center", "fern", "flowerpot", "hose"],
  ["the bookshop", "novel", "magazine", "dictionary"],
  ["the bakery", "pie", "baguette", "birthday cake"],
  ["the hardware store", "hinge", "paint roller", "ladder"],
  ["the pet shop", "chew toy", "collar", "dog bed"],
  ["the museum shop", "poster", "magnet", "puzzle"],
] as const;
const JOBS = ["babysitting", "walking dogs", "tutoring", "washing cars", "painting fences", "mowing lawns"];
const WISHES = ["bicycle", "guitar", "tablet", "camera", "tent", "telescope"];

type Scene = Person & { readonly story: Story };

export function shoppingStory(story: Story): Quantity {
  const { random } = story;
  const scene = { ...castOf(random)(), story };
  const [shop, item, other, large] = random.pick(SHOPS);
  story.tell(`${scene.name} goes to ${shop}.`, `${scene.name} is shopping at ${shop}.`);
  let bill = buySeveral(scene, item);
  if (random.chance(0.4)) {
    bill = story.work(
      [bill, "+", buySeveral(scene, other)],
      "Together they cost # dollars.",
      "The bill is # dollars.",
    );
  } else if (random.chance(0.6)) {
    const price = story.given(15, 60);
    story.tell(`${scene.He} also picks up a ${large} for $${price.value}.`);
    bill = story.work([bill, "+", price], `With the ${large}, the bill comes to # dollars.`);
  } else if (random.chance(0.5)) {
    story.tell(`${scene.He} looks at a $${story.given(15, 60).value} ${large}, but leaves it on the shelf.`);
  }
  if (random.chance(0.5)) bill = adjust(scene, bill);
  return settle(scene, bill);
}

function buySeveral({ story, he, He }: Scene, item: string): Quantity {
  const [count, price] = [story.given(2, 9), story.given(3, 25)];
  story.tell(
    `${He} buys ${count.value} ${item}s at $${price.value} each.`,
    `A ${item} costs $${price.value}, and ${he} takes ${count.value} of them.`,
    `${He} chooses ${count.value} ${item}s that cost ${price.value} dollars apiece.`,
  );
  return story.work(
    [count, "*", price],
    `The ${item}s cost # dollars.`,
    `${He} spends # dollars on ${item}s.`,
  );
}

function adjust({ story, he, He }: Scene, bill: Quantity): Quantity {
  if (story.random.chance(0.3)) {
    const coupon = story.given(2, Math.floor(bill.value / 3));
    story.tell(
      `${He} has a coupon for $${coupon.value} off.`,
      `A voucher takes $${coupon.value} off the total.`,
    );
    return story.work([bill, "-", coupon], `After the reduction ${he} owes # dollars.`);
  }
  const rate = story.percentageOf(bill);
  const calculation = [bill, "*", rate, "/", story.exactly(100)] as const;
  if (rate.value <= 20 && story.random.chance(0.5)) {
    story.tell(
      `A tax of ${rate.value}% is added to the total.`,
      `There is a ${rate.value}% sales tax on top.`,
    );
    return story.work(
      [bill, "+", story.work(calculation, "The tax is # dollars.")],
      `With tax ${he} owes # dollars.`,
    );
  }
  story.tell(`Everything is ${rate.value}% off today.`, `As a member, ${he} gets a ${rate.value}% discount.`);
  const saving = story.work(calculation, "The discount is # dollars.", `${He} saves # dollars.`);
  return story.work([bill, "-", saving], `After the discount ${he} owes # dollars.`);
}

function settle({ story, name, he, He }: Scene, bill: Quantity): Quantity {
  if (story.random.chance(0.3)) {
    story.tell(`How many dollars does ${name} pay?`, `What does ${name} pay in the end, in dollars?`);
    return bill;
  }
  if (story.random.chance(0.35)) {
    const count = story.divisorOf(bill, 6);
    story.tell(`${He} pays in ${count.value} equal installments. How many dollars is each installment?`);
    return story.work([bill, "/", count], "Each installment is # dollars.");
  }
  const note = story.random.pick([10, 20, 50]);
  const paid = story.exactly((Math.floor(bill.value / note) + 1) * note);
  story.tell(
    `${He} hands the cashier $${paid.value}. How much change does ${he} get?`,
    `If ${name} came with $${paid.value}, how many dollars does ${he} have left?`,
  );
  return story.work([paid, "-", bill], `${He} is left with # dollars.`, `That leaves ${name} # dollars.`);
}

export function earningStory(story: Story): Quantity {
  const { random } = story;
  const { name, he, He, his } = castOf(random)();
  const [wage, hours, job] = [story.given(8, 25), story.given(3, 16), random.pick(JOBS)];
  story.tell(
    `${name} earns $${wage.value} an hour ${job} and works ${hours.value} hours a week.`,
    `Every week ${name} spends ${hours.value} hours ${job}, for $${wage.value} per hour.`,
  );
  let weekly = story.work(
    [wage, "*", hours],
    `${name} earns # dollars a week.`,
    "The weekly pay is # dollars.",
  );
  if (random.chance(0.4)) {
    const tips = story.given(5, 40);
    story.tell(`${He} also gets $${tips.value} a week in tips.`);
    weekly = story.work([weekly, "+", tips], `With tips ${he} makes # dollars a week.`);
  }
  if (random.chance(0.6)) {
    const [cost, need] = [
      story.given(5, weekly.value / 2),
      random.pick(["bus fares", "lunches", "supplies"]),
    ];
    story.tell(`Each week ${he} spends $${cost.value} on ${need} and saves the rest.`);
    weekly = story.work([weekly, "-", cost], `After paying for ${need}, ${he} saves # dollars a week.`);
  } else {
    const share = story.percentageOf(weekly);
    story.tell(`${He} saves ${share.value}% of ${his} income.`);
    weekly = story.work([weekly, "*", share, "/", story.exactly(100)], `${He} saves # dollars each week.`);
  }
  if (random.chance(0.5)) {
    const [price, wish] = [story.exactly(weekly.value * random.int(3, 12)), random.pick(WISHES)];
    story.tell(`How many weeks will it take ${name} to save up for a $${price.value} ${wish}?`);
    return story.work([price, "/", weekly], `Saving for the ${wish} takes # weeks.`);
  }
  const weeks = story.given(3, 12);
  story.tell(`How many dollars does ${name} save in ${weeks.value} weeks?`);
  return story.work([weekly, "*", weeks], `In ${weeks.value} weeks ${he} saves # dollars.`);
}
