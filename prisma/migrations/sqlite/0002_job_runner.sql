-- AlterTable
ALTER TABLE "Job" ADD COLUMN "runnerId" TEXT;
