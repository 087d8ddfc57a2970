FROM python:3.11-slim

WORKDIR /source
COPY . .
RUN pip install --no-cache-dir uv==0.14.0 \
    && uv pip install --system --no-cache --constraints requirements.txt . \
    && useradd --create-home dancekg \
    && install -d -o dancekg -m 700 /workspace

USER dancekg
WORKDIR /workspace
# The text model is fetched once, into the volume.
ENV DANCEKG_HOME=/workspace HF_HOME=/workspace/huggingface
EXPOSE 8000
CMD ["dancekg", "serve", "--host", "0.0.0.0"]
