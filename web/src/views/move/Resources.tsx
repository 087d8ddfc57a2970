import { Play } from "lucide-preact";
import { useState } from "preact/hooks";
import { entityHref } from "../../router";
import { Capped, Card, clockTime, EntityLink, OutsideLink, webAddress } from "../../ui";
import { asText, type Resource } from "./data";

const YOUTUBE = /^https:\/\/(?:www\.youtube\.com\/watch\?v=|youtu\.be\/)([\w-]{11})(?![\w-])/;

export function Resources({ resources }: { resources: Resource[] }) {
  // What teaches the move comes before what only shows or mentions it.
  const sorted = resources.toSorted(
    (one, other) => Number(one.relation === "RELATED_TO") - Number(other.relation === "RELATED_TO"),
  );
  const once = [...Map.groupBy(sorted, ({ entity }) => entity.id).values()].map(([first]) => first!);
  const ofKind = (kind: string) => once.filter(({ entity }) => entity.kind === kind);
  const [videos, passages] = [ofKind("video"), ofKind("passage")];
  const others = once.filter(
    ({ entity }) => !["video", "passage", "recording", "phrase"].includes(entity.kind ?? ""),
  );
  return (
    <>
      {videos.length > 0 && (
        <Card title="Videos">
          <Capped items={videos} first={6}>
            {(shown) => (
              <div class="grid move-videos">
                {shown.map((video) => (
                  <VideoCard key={video.entity.id} resource={video} />
                ))}
              </div>
            )}
          </Capped>
        </Card>
      )}
      {passages.length > 0 && (
        <Card title="From the books">
          <Capped items={passages} first={3}>
            {(shown) =>
              shown.map(({ entity }) => (
                <figure key={entity.id} class="move-passage">
                  <blockquote>{asText(entity.properties.description)}</blockquote>
                  <figcaption>
                    <EntityLink entity={entity} />
                  </figcaption>
                </figure>
              ))
            }
          </Capped>
        </Card>
      )}
      {others.length > 0 && (
        <Card title="More to use">
          <div class="row">
            {others.map(({ entity }) => (
              <a class="chip" href={entityHref(entity)}>
                {entity.name}
              </a>
            ))}
          </div>
        </Card>
      )}
    </>
  );
}

/** Nothing is asked of YouTube, not even a picture, until the teacher presses play. */
export function VideoCard({ resource: { entity, properties: link } }: { resource: Resource }) {
  const [playing, setPlaying] = useState(false);
  const { url, channel, duration_seconds: seconds } = entity.properties;
  const video = YOUTUBE.exec(webAddress(url) ?? "")?.[1];
  const start = Math.max(Math.floor(Number(link.start_seconds)) || 0, 0);
  const details = [
    asText(channel),
    typeof seconds === "number" && clockTime(seconds),
    start > 0 && `from ${clockTime(start)}`,
  ];
  return (
    <figure class={playing ? "move-video playing" : "move-video"}>
      {video && playing && (
        <iframe
          title={entity.name}
          src={`https://www.youtube-nocookie.com/embed/${video}?autoplay=1&start=${start}`}
          allow="autoplay; encrypted-media; fullscreen; picture-in-picture"
          // YouTube refuses to play for a page that does not say where it is.
          referrerpolicy="strict-origin"
        />
      )}
      {video && !playing && (
        <button
          class="on-stage"
          aria-label={`Play from YouTube: ${entity.name}`}
          onClick={() => setPlaying(true)}
        >
          <Play size={30} aria-hidden="true" />
          <small>Play from YouTube</small>
        </button>
      )}
      <figcaption>
        <OutsideLink url={url}>{entity.name}</OutsideLink>
        <small>{details.filter(Boolean).join(" · ")}</small>
      </figcaption>
    </figure>
  );
}
