import type { Point, Still } from "fewest";

export const ARROWS: Readonly<Record<string, Point>> = {
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

export function minus([x, y]: Point, [otherX, otherY]: Point): Point {
  return [x - otherX, y - otherY];
}

export function distance(one: Point, other: Point): number {
  return Math.hypot(...minus(one, other));
}

/** Where a pointer is, in the units of a drawing. */
export function pointIn(svg: SVGSVGElement, event: PointerEvent): Point {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM()?.inverse());
  return [x, y];
}

/** The item of the least finite cost. */
export function cheapest<T>(items: readonly T[], cost: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>(
    (best, item) => (cost(item) < (best === undefined ? Infinity : cost(best)) ? item : best),
    undefined,
  );
}

/** How far a step goes, if it is roughly the way of an arrow. Straight ones count as nearer. */
export function along([right, down]: Point, [x, y]: Point): number {
  const [ahead, aside] = [x * right + y * down, Math.abs(x * down - y * right)];
  return ahead > 0 && ahead >= aside ? ahead + 3 * aside : Infinity;
}

/** The attributes that fit a drawing to the page, at no more than twice its size. */
export function frame({ size: [width, height] }: Still): { viewBox: string; style: string } {
  return { viewBox: `-3 -3 ${width + 6} ${height + 6}`, style: `max-width: ${2 * width}px` };
}
