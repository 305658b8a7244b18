// What the code relies on in a record that has no digest to vouch for it.

import * as z from 'zod';

const COUNT = z.int().nonnegative();
const TIME = z.string().refine((time) => !Number.isNaN(Date.parse(time)));

const BATCH = z
  .object({
    id: z.string(),
    owner: z.string().regex(/^\w+$/),
    folder: z.string().regex(/^\d+-[\da-f-]{36}$/),
    createdAt: TIME,
    ttlSeconds: z.number().positive().max(1e9),
    files: z.array(z.object({ byteLength: COUNT })),
    jobs: z.array(z.object({})),
    items: z
      .array(
        z.object({
          name: z.string(),
          job: COUNT,
          inputs: z.array(COUNT),
          parts: z.record(z.string(), COUNT),
        }),
      )
      .min(1),
  })
  .refine(({ files, jobs, items }) =>
    items.every(
      ({ job, inputs, parts }) =>
        job < jobs.length && [...inputs, ...Object.values(parts)].every((file) => file < files.length),
    ),
  );

const OUTCOME = z.union([
  z.object({
    status: z.literal('succeeded'),
    finishedAt: TIME,
    result: z.object({
      key: z.string().regex(/^files\/[\da-f-]+\/results\/[\da-f-]+$/),
      contentType: z.string(),
      byteLength: COUNT,
      etag: z.string(),
    }),
    report: z.object({
      backend: z.string(),
      warnings: z.array(z.object({})),
      levels: z.array(z.object({})),
      timings: z.record(z.string(), z.number()),
    }),
  }),
  z.object({
    status: z.literal('failed'),
    finishedAt: TIME,
    error: z.object({ code: z.string(), detail: z.string() }),
  }),
  z.object({ status: z.literal('cancelled'), finishedAt: TIME }),
]);

export const isBatch = (record: unknown): boolean => BATCH.safeParse(record).success;
export const isOutcome = (record: unknown): boolean => OUTCOME.safeParse(record).success;
