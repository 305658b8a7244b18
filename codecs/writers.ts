import type { ContainerName } from '../core/containers.ts';
import type { Writer } from './codec.ts';

/** A container's writer is the `writer.ts` of its folder. The bundler takes in every file of that name. */
export async function writerFor(container: ContainerName): Promise<Writer> {
  const { writer } = (await import(`./${container}/writer.ts`)) as { writer: Writer };
  return writer;
}
