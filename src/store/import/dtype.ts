/** How an imported PRM's matrices may be stored, and the bytes that each number then takes. */
export const BYTES_EACH = { float32: 4, float16: 2, int8: 1 } as const;
export type Dtype = keyof typeof BYTES_EACH;
export const dtypes = Object.keys(BYTES_EACH) as Dtype[];
