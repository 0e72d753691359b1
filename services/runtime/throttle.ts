import { RateLimiterMemory, type RateLimiterRes } from 'rate-limiter-flexible';
import { memoised } from '../../engine/model/collections';
import { Refusal } from '../../engine/model/refusal';
import { counted } from '../../engine/model/wording';

/** docs/running.md states them. `duration` is in seconds. */
const RATES = {
  address: { points: 30, duration: 60, what: 'attempts to sign in' },
  account: { points: 10, duration: 300, what: 'wrong passwords for this account' },
  copilot: { points: 60, duration: 60, what: 'requests to the copilot' },
  assistant: { points: 240, duration: 60, what: 'tool calls' },
};
type Rate = keyof typeof RATES;

export class Throttle {
  private readonly limiter = memoised((rate: Rate) => new RateLimiterMemory(RATES[rate]));

  async count(rate: Rate, key: string): Promise<void> {
    await this.limiter(rate)
      .consume(key)
      .catch(({ msBeforeNext }: RateLimiterRes) => {
        const wait = counted(Math.ceil(msBeforeNext / 60_000), 'minute');
        throw new Refusal(`There have been too many ${RATES[rate].what}. Try again in ${wait}.`, 'too_many');
      });
  }

  /** Counts the attempt before it is made, so that many at once gain nothing, and takes that back if it succeeds. */
  async countFailure<T>(rate: Rate, key: string, attempt: () => Promise<T>): Promise<T> {
    await this.count(rate, key);
    const result = await attempt();
    await this.limiter(rate).reward(key);
    return result;
  }
}
