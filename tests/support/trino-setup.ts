// Starts one S3 server and one Trino node, on which `testEngine` then repeats every load.
import { startS3 } from '~/bench/servers/s3';
import { startTrino } from '~/bench/servers/trino';

export default async function setup({ provide }) {
  const s3 = await startS3();
  const trino = await startTrino({ name: 'alone', s3: s3.env, isBrief: true });
  // Where the AWS SDK looks for them.
  Object.assign(process.env, s3.env);
  provide('trinoUrl', trino.url);
  return () => Promise.all([trino.stop(), s3.stop()]);
}
