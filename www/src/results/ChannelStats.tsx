import type { Report } from "batchlens";
import type { JSX } from "preact";
import { Snippet } from "../common/Code.tsx";

export function ChannelStats({ stats }: { stats: Report["channel_stats"] }): JSX.Element | null {
  if (!stats) return null;
  return (
    <section aria-labelledby="channel-stats-title">
      <h2 id="channel-stats-title" class="section-title">
        Mean and standard deviation
      </h2>
      <div class="card channel-stats">
        <Snippet text={stats.code} />
        <p class="hint">{stats.method}</p>
      </div>
    </section>
  );
}
