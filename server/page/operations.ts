// The operations and their options, as /openapi.json describes them.

export interface Parameter {
  name: string;
  description: string;
  schema: { type?: string; enum?: string[]; minimum?: number; maximum?: number };
}

export interface OperationSchema {
  op: string;
  summary: string;
  parameters: Parameter[];
  takesImages: boolean;
  /** The description of each file that it takes beside its images. */
  parts: Record<string, string>;
}

interface Post {
  operationId: string;
  summary: string;
  tags?: string[];
  parameters: Parameter[];
  requestBody: {
    content: Record<string, { schema: { properties: Record<string, { description: string }> } }>;
  };
}

/** These are listed among the operations, and make nothing that the page could show. */
const NOT_JOBS = new Set(['verify', 'info', 'compare', 'gltf']);

export async function fetchOperations(): Promise<OperationSchema[]> {
  const response = await fetch('openapi.json');
  if (!response.ok) throw new Error(`openapi.json answered ${response.status}; load the page again`);
  const { paths } = (await response.json()) as { paths: Record<string, { post?: Post }> };
  return Object.values(paths)
    .flatMap(({ post }) =>
      post?.tags?.includes('operations') && !NOT_JOBS.has(post.operationId) ? post : [],
    )
    .map(({ operationId: op, summary, parameters, requestBody }) => {
      const { spec: _spec, image, ...files } = requestBody.content['multipart/form-data'].schema.properties;
      const parts = Object.fromEntries(Object.entries(files).map(([name, file]) => [name, file.description]));
      return { op, summary, parameters, takesImages: image !== undefined, parts };
    });
}
